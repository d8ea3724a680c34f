"""A system together with one game's options."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import tzinfo
from hashlib import sha256
from typing import Any

from pbp_engine.commands.shared import SHARED_VERBS
from pbp_engine.commands.tags import FORMS
from pbp_engine.dice import DIALECTS
from pbp_engine.system import System
from pbp_engine.table.clock import DEADLINE, REMIND, TIMEZONE
from pbp_engine.table.options import Option, _written, unknown_option
from pbp_engine.table.phases import POSTS_COUNT


def _read_forms(given: object) -> tuple[str, ...]:
    if not isinstance(given, list | tuple) or not given or not all(form in FORMS for form in given):
        forms = ", ".join(f'"{form}"' for form in FORMS)
        raise ValueError(f"it is a list of one or more of {forms}.")
    return tuple(form for form in FORMS if form in given)


DIALECT = Option("dialect", "standard", choices=tuple(DIALECTS))
TAGS = Option("tags", FORMS, read=_read_forms)
_SHARED_OPTIONS: tuple[Option[Any], ...] = (DIALECT, TAGS, DEADLINE, REMIND, TIMEZONE, POSTS_COUNT)


@dataclass(frozen=True)
class RulesDigest:
    """Equal for two games exactly if they are played by the same rules."""

    system: str
    options: Mapping[
        str, str
    ]  # only those that differ from their defaults, so that a new option is no change


class Rules:
    """Raises `BadOption`. Names in `also_known` are someone else's: they are suggested, and passed over."""

    def __init__(
        self, system: System, options: Mapping[str, object], also_known: Collection[str] = ()
    ) -> None:
        self.system = system
        known = {option.name: option for option in (*_SHARED_OPTIONS, *system.options)}
        for name in options:
            if name not in known and name not in also_known:
                raise unknown_option(name, [*known, *also_known])
        self.values = {
            name: option.check(options[name]) if name in options else option.default
            for name, option in known.items()
        }
        self.digest = RulesDigest(
            sha256(json.dumps([system.name, system.definition], default=str).encode()).hexdigest(),
            {n: _written(options[n]) for n, o in known.items() if self.values[n] != o.default},
        )
        self.timezone: tzinfo = self.values[TIMEZONE.name]
        self.dialect: str = self.values[DIALECT.name]
        self.forms: tuple[str, ...] = self.values[TAGS.name]
        shared = [verb for verb in SHARED_VERBS if verb.name not in system.without]
        self.verbs = {verb.name: verb for verb in (*shared, *system.verbs)}
        shared_plays = {verb.play for verb in SHARED_VERBS}
        self.own_verbs = [verb for verb in system.verbs if verb.play not in shared_plays]
        self.usages = {name: verb.usages for name, verb in self.verbs.items()}

    def spell(self, command: str) -> str:
        """A command as a player of this game would type it."""
        verb, _, dice = command.partition(" ")
        if verb == "roll" and not {"!", "[["} & set(self.forms):
            form = self.forms[0]
            return f"/{command}" if form == "/" else f"{form}{dice}[/{form[1:]}"
        return f"!{command}" if "!" in self.forms else f"[[{command}]]"
