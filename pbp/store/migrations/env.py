from alembic import context

from pbp.store.tables import GameRow

connection = context.config.attributes["connection"]
context.configure(connection=connection, target_metadata=GameRow.metadata, render_as_batch=True)
context.run_migrations()
