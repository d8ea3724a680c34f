"""What a GM may change in a game's listing. Nothing here asks a forum or stores anything."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from pbp.errors import UsageError
from pbp.games.listed import ListedGame
from pbp.games.systems import system_names
from pbp_engine.commands.typed_options import DEFAULT
from pbp_engine.core.options import Option
from pbp_engine.core.setup import Setup, ShownOption, given_after
from pbp_engine.values.report import Address, Typed
from pbp_engine.values.settings import MoveThread, NewOptions, ThreadChange
from pbp_engine.values.text import defuse, nearest
from pbp_engine.values.wording import Block, Misread, Piece, Refused, echo, joined, listed

HOUSE = "house"  # the name of a system that was sent from the desk
DICE_WAIT = ("Dice wait two or three minutes for the public drand beacon, so nobody can foresee them.",)
_OF_THE_BOT: dict[str, Option[Any]] = {
    option.name: option
    for option in (
        Option("system", "freeform"),
        Option("status_post", False),
        Option("reply_in", None, read=str),
        Option("receipts", None, choices=("link", "text")),
        Option("beacon", "none", choices=("none", "drand")),
    )
}
_ONLY_IN_THE_FILE = "Only the bot’s config file can set that."
_ELSEWHERE: dict[str, Piece] = {
    "thread": ("Type ", Typed("thread move URL"), " instead."),
    "also_read": ("Type ", Typed("thread add URL"), " instead."),
    "ooc": ("Type ", Typed("thread add URL ooc"), " instead."),
    "gms": ("Type ", Typed("gm add ACCOUNT"), " instead."),
    "forum": _ONLY_IN_THE_FILE,
    "beacon_urls": _ONLY_IN_THE_FILE,
}


@dataclass(frozen=True)
class ListedSetup(Setup):
    config: ListedGame

    def options(self) -> dict[str, ShownOption]:
        ours = {name: option.shown(getattr(self.config, name)) for name, option in _OF_THE_BOT.items()}
        ours["system"] = defuse(Path(self.config.system).name)  # where the host keeps a file is private
        ours["reply_in"] = defuse(self.config.reply_in or "none")
        choices = {name: option.shown_choices for name, option in _OF_THE_BOT.items()}
        choices["system"] = [*system_names(), *[HOUSE] * bool(self.config.stored_house_text)]
        shown = {name: ShownOption(value, choices=choices[name]) for name, value in ours.items()}
        shown = {"system": shown["system"], **super().options(), **shown}
        return {name: each._replace(is_fixed=name in self.config.fixed) for name, each in shown.items()}

    def threads(self) -> Sequence[Block]:
        main, *others = addresses = self.addresses()
        links = (
            (Address(f"thread {number}", address), " (ooc)" * self.is_ooc(address))
            for number, address in enumerate(others, 2)
        )
        return [("I read ", listed([Address("the main thread", main), *links]), ".")] if addresses[1:] else []

    def addresses(self) -> list[str]:
        return self.config.addresses

    def is_ooc(self, address: str) -> bool:
        return address in self.config.ooc

    def own_address(self, address: str) -> str | None:
        """Of the game's thread that this address stands for."""
        return address if address in self.addresses() else None

    def with_options(self, new: NewOptions) -> Self:
        for name in new.typed:
            if name in _ELSEWHERE:
                raise Misread(f"config cannot set {name}. ", _ELSEWHERE[name])
            self.require_free(name)
        if "beacon" in new.typed and not new.is_alone:
            raise Refused(
                "A post’s dice all come from one source, so set beacon in a post with nothing else."
            )
        game = self._with_system(new) if "system" in new.typed else self
        typed = {name: text for name, text in new.typed.items() if name != "system"}
        given = given_after(game.rules.given, typed, {**game.rules.options, **_OF_THE_BOT})
        ours = {name: given.pop(name, _OF_THE_BOT[name].default) for name in typed if name in _OF_THE_BOT}
        if address := ours.get("reply_in"):
            ours["reply_in"] = None if address.casefold() == "none" else self._reply_thread(address)
        config = game.config.with_values(options=given, **ours)
        return replace(self, config=config, rules=game.rules.with_options(given))

    def differences(self, before: Self, new: NewOptions) -> Iterator[Block]:
        if (self.config.system, self.config.house_text) != (before.config.system, before.config.house_text):
            title = defuse(self.rules.system.title)
            if self.config.system == before.config.system:
                yield (f"The house system, {title}, has a new text.",)
            else:
                yield (f"The system is now {title}. Sheets keep the values that they have, and gain none.",)
        if lapsed := sorted(before.rules.given.keys() - self.rules.options.keys()):
            yield ("It has no use for ", listed(lapsed, "or"), ".")
        typed = {name: text for name, text in new.typed.items() if name != "system"}
        yield from super().differences(before, replace(new, typed=typed))
        if self.config.beacon != before.config.beacon == "none":
            yield DICE_WAIT

    def with_thread(self, change: ThreadChange) -> tuple[Self, Sequence[Block]]:
        """Only the bot can tell whether it will do."""
        if isinstance(change, MoveThread):
            self.require_free("thread")
        return self, [("The thread at ", echo(change.address, 200), " is checked when this is played.")]

    def require_free(self, key: str) -> None:
        if key in self.config.fixed:
            raise Refused(f"The bot’s config file sets {key}, and it wins. Ask whoever runs the bot.")

    def _with_system(self, new: NewOptions) -> Self:
        typed = new.typed["system"].casefold()
        names = {_letters(name): name for name in system_names()} | {DEFAULT: _OF_THE_BOT["system"].default}
        name, text = names.get(_letters(typed), typed), ""
        if name not in system_names():
            text = new.house_text or self.config.stored_house_text
            if not text or name not in (HOUSE, self.config.system):
                raise _no_such_system(name)
        config = self.config.with_values(system=name, house_text=text)
        try:
            rules = config.with_values(options={}).rules(Path())
        except UsageError as mistake:
            raise Misread(defuse(str(mistake))) from None
        for option in self.rules.given.keys() - rules.options.keys():
            self.require_free(option)
        kept = {option: given for option, given in self.rules.given.items() if option in rules.options}
        return replace(self, config=config, rules=rules.with_options(kept))

    def _reply_thread(self, address: str) -> str:
        if own := self.own_address(address):
            return own
        first = Typed("thread add URL")
        raise Refused("reply_in takes the address of one of this game’s threads. First type ", first, ".")


def _letters(name: str) -> str:
    """`Mouse Guard` is mouse-guard, and `D&D 5e` is dnd5e."""
    return re.sub("[ _-]", "", name).replace("&", "n")


def _no_such_system(name: str) -> Misread:
    near = nearest(name, system_names())
    others = ("The systems are ", joined(system_names(), ", "), ". A house system is sent from the desk.")
    return Misread("There is no system ", echo(name), ". ", f"Did you mean {near}?" if near else others)
