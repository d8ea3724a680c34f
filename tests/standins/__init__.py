from datetime import timedelta
from importlib.metadata import entry_points


def connect(table, memory=None, **changes):
    """The adapter for a `[forums.NAME]` table, with no pause between requests."""
    adapter = entry_points(group="pbp.adapters")[table["kind"]].load()
    settings = adapter.settings_type(**{"request_gap": timedelta(0), **table, **changes})
    return adapter(settings, {} if memory is None else memory)
