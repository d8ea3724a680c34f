"""Finding a game system by the name that a config or a script gives: an installed one, or a TOML file."""

from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path, PureWindowsPath
from typing import Any
from weakref import WeakValueDictionary

from pbp.config.textfile import read_text, resolve
from pbp.errors import UsageError
from pbp_engine.game import SHARED_USAGES, BadOption, Rules, System, rules_for
from pbp_engine.values.text import nearest
from pbp_engine.values.toml import BadToml

GROUP = "pbp.systems"
LARGEST_FILE = 100_000
_SHIPPED = Path(__file__).parents[1] / "house"
_RULES = WeakValueDictionary[tuple[object, ...], Rules]()


@cache
def _installed() -> EntryPoints:
    """Looking reads a file of every package."""
    return entry_points(group=GROUP)


def shipped_files() -> dict[str, Path]:
    """The house systems that come with pbp, by name."""
    return {path.stem: path for path in sorted(_SHIPPED.glob("*.toml"))}


def system_names() -> list[str]:
    return sorted({*_installed().names, *shipped_files()})


def house_file(name: str, folder: Path) -> Path | None:
    """The file that a system's name stands for, if any. A path is relative to `folder`."""
    name = name.strip()
    # A game that was set up on Windows should work on a server too.
    written = PureWindowsPath(name).as_posix() if "\\" in name else name
    if "." in name or "/" in written:
        return resolve(folder, written)
    return shipped_files().get(name.lower())


def load_system(name: str, folder: Path) -> System:
    name = name.strip()
    key = name.lower()
    if key not in shipped_files() and key in _installed().names:
        return _installed_system(key)
    if file := house_file(name, folder):
        return _house_system(file)
    files = [path.name for path in folder.glob("*.toml") if path.stem.lower() == key]
    near = next(iter(files), None) or nearest(key, system_names())
    others = f"The systems are {', '.join(system_names())}, or a .toml file of your own."
    raise UsageError(f"There is no system {name!r}. {f'Did you mean {near}?' if near else others}")


def load_rules(
    name: str, folder: Path, options: Mapping[str, Any], also_known: Collection[str] = ()
) -> Rules:
    return rules_with(load_system(name, folder), options, also_known)


def rules_with(system: System, options: Mapping[str, Any], also_known: Collection[str] = ()) -> Rules:
    """Games that are set up alike share theirs, which would otherwise take most of a large site's memory."""
    key = id(system), repr(options), *sorted(also_known)
    try:
        return _RULES.get(key) or _RULES.setdefault(key, rules_for(system, options, also_known=also_known))
    except BadOption as error:
        raise UsageError(str(error)) from None


def warnings_about(system: System) -> list[str]:
    """What a house file does that its author may not have meant."""
    from pbp_engine.systems.house import HouseSystem

    moves = () if system.extends_shared else system.verbs
    names = [move.name for move in moves if move.name in SHARED_USAGES and move.kind != "question"]
    replaced = (
        f"These moves take the place of verbs that every game has: {', '.join(names)}. "
        "Where the bot says to type one, that plays the move."
    )
    return [replaced] * bool(names) + (system.warnings() if isinstance(system, HouseSystem) else [])


@lru_cache(maxsize=64)
def house_system(name: str, text: str, file: Path | None = None) -> System:
    from pbp_engine.systems.house import BadSystem, HouseSystem

    try:
        return HouseSystem(name, text)
    except BadSystem as error:
        raise UsageError(f"{file or name}, {error}") from None


def mistake_in_house_text(text: str) -> BadToml | None:
    """The first, with its line."""
    from pbp_engine.systems.house import BadSystem, HouseSystem

    try:
        HouseSystem("house", text)
    except BadSystem as mistake:
        return mistake
    return None


def _house_system(path: Path) -> System:
    if not path.exists() and path.parent.is_dir():
        # Notepad adds .txt, and Windows then hides it.
        near = nearest(path.name, [other.name for other in path.parent.glob("*.[tT]*")])
        raise UsageError(f"There is no file {path}." + (f" Did you mean {near}?" if near else ""))
    return house_system(path.stem, read_text(path, LARGEST_FILE), path)


@cache
def _installed_system(name: str) -> System:
    try:
        system = _installed()[name].load()()
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise UsageError(f"The system {name} could not be loaded ({cause}).") from error
    if not isinstance(system, System):
        raise UsageError(f"The system {name} is no pbp_engine.kit.System.")
    return system
