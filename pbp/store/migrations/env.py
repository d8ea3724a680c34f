from alembic import context

from pbp.store.tables import GameRow

context.configure(
    connection=context.config.attributes["connection"], target_metadata=GameRow.metadata, render_as_batch=True
)
context.run_migrations()
