"""Reading a GM's own profile. The scraper is handed its table, with the right keys, types and selectors."""

from dataclasses import is_dataclass
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from pydantic import AfterValidator, create_model

from pbp.config.textfile import read_text
from pbp.config.tomlfile import TomlFile
from pbp_adapters.web.error_pages import MEANINGS
from pbp_adapters.web.profile import Inbox, OwnProfile, Profile, Selectors
from pbp_adapters.web.selector import Selector
from pbp_engine.values.toml import OneOrMore, Section, validate

LARGEST = 10_000_000


def _valid_selector(choice: str) -> str:
    Selector(choice).check()
    return choice


_AS_WRITTEN: dict[Any, Any] = {
    Selector: OneOrMore[Annotated[str, AfterValidator(_valid_selector)]],
    tuple[str, ...]: OneOrMore[str],
}


def _section(types: dict[str, Any]) -> type[Section]:
    """The model of a table that has these types. Any key may be left out."""
    keys: dict[str, Any] = {
        key: (_section(get_type_hints(kind)) if is_dataclass(kind) else _AS_WRITTEN.get(kind, kind), None)
        for key, kind in types.items()
    }
    return create_model("ProfileSection", __base__=Section, **keys)


# The scraper's own classes are plain dataclasses, so that `pbp scan` starts without pydantic.
ProfileModel = _section(
    get_type_hints(Profile)
    | {
        "trouble": _section(dict.fromkeys(MEANINGS, Selector)),
        "inbox": _section(get_type_hints(Inbox) | {"selectors": Selectors}),
    }
)


def read_profile(path: Path) -> OwnProfile:
    file = TomlFile(path, read_text(path, LARGEST))
    with file.at():
        validate(ProfileModel, file.table)
    return OwnProfile(path, file.table)
