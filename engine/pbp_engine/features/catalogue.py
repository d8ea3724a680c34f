"""Things that a game knows by name, such as its clocks: those of its system, and those that a GM has made."""

import re
from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar

from pbp_engine.commands.command import Command
from pbp_engine.commands.posting import Tag
from pbp_engine.core import Args, OtherOwner, Scene, Table, TableSlot
from pbp_engine.values.report import Strong, Typed
from pbp_engine.values.text import nearest, shortened
from pbp_engine.values.wording import Refused, as_typed, echo, quote

MOST_OF_A_KIND = 50
THING_NAME = re.compile(r"[^\W\d][\w '-]{0,39}")
_CONTENTS = re.compile(r"[0-9,]|\b(?:standard|tarot)\b", re.IGNORECASE)


class HasName(Protocol):
    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=HasName)


class Catalogue(Generic[T]):
    """One that a GM has made in private is the GMs' alone: to everyone else it does not exist."""

    def __init__(self, noun: str, kind: type[T], *, words: bool = False) -> None:
        self._noun, self._kind = noun, kind
        self._made = TableSlot(f"{noun}s", kind, words=words)

    def all(self, table: Table) -> list[T]:
        made = (self._made.get(OtherOwner(table, key)) for key in table.store.names_in(self._made.folder))
        given = (each for each in table.rules.system.starts_with if isinstance(each, self._kind))
        return list({each.name.casefold(): each for each in (*given, *filter(None, made))}.values())

    def get(self, table: Table, name: str) -> T | None:
        return next((each for each in self.all(table) if each.name.casefold() == name.casefold()), None)

    def is_secret(self, table: Table, thing: T) -> bool:
        return self._made.is_secret(owner_for(table, thing))

    def public(self, table: Table) -> list[T]:
        return [each for each in self.all(table) if not self.is_secret(table, each)]

    def known_to(self, table: Table, seat: int | None) -> list[T]:
        """By seat, since a player's proposal is tried with a GM's rights."""
        return self.all(table) if seat is None or seat in table.gms else self.public(table)

    def seen_in(self, scene: Scene) -> list[T]:
        """Those that the reply may name unasked."""
        return self.public(scene.table) if scene.is_public else self.known_to(scene.table, scene.seat)

    def is_meant(self, table: Table, seat: int, command: Command) -> bool:
        """Whether a command's words name one, or nearly, as those of `[[draw sword]]` do not."""
        names = [each.name.casefold() for each in self.known_to(table, seat)]
        words = _without_numbers(command.arguments)
        return bool(names and (not words or any(name in words for name in names) or nearest(words, names)))

    def is_meant_or_made(self, table: Table, seat: int, command: Command) -> bool:
        """For the verb with which a GM makes one. A slip for that verb must also look like making."""
        is_making = command.verb == self._noun or _CONTENTS.search(command.arguments)
        has_name = THING_NAME.match(command.arguments.lstrip('"'))
        return bool(seat in table.gms and is_making and has_name) or self.is_meant(table, seat, command)

    def claims(self, table: Table, seat: int, tag: Tag) -> bool:
        """A tag that tries to make one, or holds just a name that may read like prose: `[[tick The End]]`."""
        if tag.form == "!" and tag.parsed.verb == self._noun and _CONTENTS.search(tag.parsed.arguments):
            return True
        words = _without_numbers(re.sub(" (?:clear|hidden|shown|all)$", "", tag.parsed.arguments.casefold()))
        return any(words == _without_numbers(each.name) for each in self.known_to(table, seat))

    def require(self, table: Table, name: str) -> T:
        """For a system's rules, which know of all."""
        if found := self.get(table, name):
            return found
        raise Refused(f"There is no {self._noun} ", echo(name), ".")

    def named(self, scene: Scene, name: str) -> T:
        """For a name that someone has typed. Where there is only one, it may be left out."""
        known = self.known_to(scene.table, scene.seat)
        fitting = [each for each in known if not name or each.name.casefold() == name.casefold()]
        if len(fitting) == 1:
            return fitting[0]
        names = {each.name.casefold(): each.name for each in self.seen_in(scene)}
        if scene.args is not None:
            if not name:
                raise scene.args.misread(f"That needs a {self._noun}’s name.")
            if begun := next((each for each in names if name.casefold().startswith(f"{each} ")), None):
                raise scene.args.misread("I do not understand ", echo(name[len(begun) + 1 :]), " here.")
        near = nearest(name.casefold(), names)
        hint = Typed(f"{scene.command.verb} {as_typed(names[near])}" if near else self._noun)
        raise Refused(f"There is no {self._noun} ", echo(name), ". Type ", hint, ".")

    def check_name(self, args: Args, name: str) -> None:
        if not THING_NAME.fullmatch(name):
            raise args.misread(f"A {self._noun}’s name is a word, or a few in quotes.")

    def put(self, table: Table, thing: T, *, secret: bool = False) -> None:
        if not self.get(table, thing.name) and len(self.all(table)) >= MOST_OF_A_KIND:
            most = f"A game has {MOST_OF_A_KIND} {self._noun}s at most. Type "
            raise Refused(most, Typed(f"{self._noun} NAME clear"), " for one.")
        self._made.set(owner_for(table, thing), thing, secret=secret)

    def remove(self, scene: Scene, thing: T) -> None:
        """One of the system's own cannot go, so it is as it was at the start."""
        scene.require_gm(f"remove a {self._noun}")
        self._made.clear(owner_for(scene.table, thing))
        fate = " is as it began." if self.get(scene.table, thing.name) else " is gone."
        scene.say(f"The {self._noun} ", Strong(thing.name), fate)


def owner_for(table: Table, thing: HasName) -> OtherOwner:
    return OtherOwner(table, thing.name.casefold())


def ends_of(items: Sequence[str]) -> str:
    """So that the GM sees if a title, a story or a part of the name was taken for one of them."""
    first, last = (quote(shortened(item, 30)).text for item in (items[0], items[-1]))
    return f", from {first} to {last}"


def _without_numbers(text: str) -> str:
    return text.casefold().strip('+-0123456789" ')


def name_and_number(args: Args) -> tuple[str, int | None]:
    """A name of one word or several, and the number after it or before: `Fate 2`, or `2 from Fate`."""
    number = args.number(least=-1_000, most=1_000) if args.has_number() else None
    args.take("from")
    words: list[str] = []
    while args and not args.peek().lstrip("+-")[:1].isdigit():
        words.append(args.word("a name"))
    if number is None and args:
        number = args.number(least=-1_000, most=1_000)
    return " ".join(words).removesuffix(":"), number
