"""Finding a game system by the name that a config or a script gives."""

from importlib.metadata import entry_points
from pathlib import Path

from pbp.errors import Mistake
from pbp_engine.system import System
from pbp_engine.text import nearest

GROUP = "pbp.systems"


def system_names() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


def load_system(name: str, folder: Path) -> System:
    """An installed system. `folder` is where a system that is named by its file would be looked for."""
    installed = entry_points(group=GROUP)
    key = name.strip().lower()
    if key not in installed.names:
        near = nearest(key, installed.names)
        hint = f"Did you mean {near}?" if near else f"The systems are {', '.join(system_names())}."
        raise Mistake(f"There is no system {name!r}. {hint}")
    try:
        system = installed[key].load()()
    except Exception as error:
        raise Mistake(f"The system {key} could not be loaded ({type(error).__name__}: {error}).") from error
    if not isinstance(system, System):
        raise Mistake(f"The system {key} is no pbp_engine.kit.System.")
    return system
