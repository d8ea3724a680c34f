"""Reading what follows a verb. Whatever a verb leaves unread is refused, never ignored."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import TypeVar

from pbp_engine.commands.command import ARGUMENT, Command
from pbp_engine.values.report import Typed
from pbp_engine.values.sheet import BIGGEST, Value, read_value
from pbp_engine.values.text import defuse, inert, nearest
from pbp_engine.values.wording import Misread, Piece, echo, listed

T = TypeVar("T")
LONGEST_KEY = 40
_NUMBER = re.compile(r"[+-]?[0-9]{1,12}")


@dataclass(frozen=True)
class _Token:
    text: str
    key: str | None
    quoted: bool
    span: tuple[int, int]

    def check_quotes(self) -> None:
        if not self.quoted and self.text.startswith('"'):
            raise Misread("A quotation mark is not closed: ", echo(self.text), ".")


class Arguments:
    """Plain words are read in order. `key=value` pairs and flags may stand anywhere."""

    def __init__(self, command: Command, usages: Sequence[str], example: str) -> None:
        self._text, self._label = command.arguments, command.label
        self._usages, self._example = usages, example
        self._unread: list[_Token] = []
        self._cut: list[tuple[int, int]] = []
        for found in ARGUMENT.finditer(self._text):
            if found[0].strip(","):
                quoted = found["bare"] is None
                word = (found["double"] or found["single"] or "") if quoted else found["bare"].rstrip(",")
                key = found["key"].casefold() if found["key"] else None
                self._unread.append(_Token(word.strip(), key, quoted, found.span()))

    @property
    def label(self) -> str:
        return inert(self._label.removeprefix("#"))

    def __bool__(self) -> bool:
        """Whether a plain word is left."""
        return self._next() is not None

    def _next(self) -> _Token | None:
        return next((token for token in self._unread if token.key is None), None)

    def _plain(self) -> list[_Token]:
        return [token for token in self._unread if token.key is None]

    def _use(self, token: _Token) -> str:
        self._unread.remove(token)
        self._cut.append(token.span)
        return defuse(token.text)

    def misread(self, *problem: Piece) -> Misread:
        """A refusal that goes on to say how the verb is typed."""
        usages = listed(map(Typed, self._usages), "or")
        example = (", as in ", Typed(self._example)) if self._example else ()
        return Misread(*problem, " Type ", usages, example, ".")

    def peek(self) -> str:
        """The next plain word in lower case, or nothing. It stays unread."""
        token = self._next()
        return defuse(token.text).casefold() if token else ""

    def word(self, what: str) -> str:
        """The next plain word, as typed. `what` names it if it is missing: "a name"."""
        token = self._next()
        if token is None or not token.text:
            raise self.misread(f"That needs {what}.")
        token.check_quotes()
        return self._use(token)

    def key(self, what: str = "the name of a value") -> str:
        return self.word(what).casefold()

    def words(self) -> list[str]:
        return [self._use(token) for token in self._plain()]

    def name(self, what: str) -> str:
        """All the plain words that are left, of which there must be one: `wind reading`."""
        return " ".join([self.word(what), *self.words()])

    def take(self, *choices: str) -> str | None:
        """The next word, if it is one of these."""
        token = self._next()
        return self.key() if token and not token.quoted and self.peek() in choices else None

    def words_after(self, word: str) -> str | None:
        """The plain words that follow this one, as typed. None if it stands nowhere."""
        found = list(dropwhile(lambda token: token.quoted or token.text.casefold() != word, self._plain()))
        for token in found:
            self._use(token)
        return " ".join(self._text[slice(*token.span)] for token in found[1:]) if found else None

    def choice(self, *choices: str) -> str:
        """The next word, which must be one of these."""
        if self.peek() in choices:
            return self.key()
        if near := nearest(self.peek(), choices):
            raise Misread("I do not know ", echo(self.peek()), f" here. Did you mean {near}?")
        raise self.misread("That needs ", listed(choices, "or"), ".")

    def flag(self, *spellings: str, last: bool = False) -> bool:
        """Whether this word stands anywhere, or with `last` as the last plain word."""
        plain = self._plain()
        found = [
            t for t in (plain[-1:] if last else plain) if not t.quoted and t.text.casefold() in spellings
        ]
        for token in found:
            self._use(token)
        return bool(found)

    def phrase(self, words: str) -> bool:
        """Whether these words stand anywhere, one after the other."""
        plain, wanted = self._plain(), words.split()
        for start in range(len(plain)):
            run = plain[start : start + len(wanted)]
            if [token.text.casefold() for token in run if not token.quoted] == wanted:
                for token in run:
                    self._use(token)
                return True
        return False

    def matching(self, pattern: str) -> list[str]:
        """The plain words that fit a pattern, wherever they stand, in lower case."""
        found = [t for t in self._plain() if not t.quoted and re.fullmatch(pattern, t.text, re.IGNORECASE)]
        return [self._use(token).casefold() for token in found]

    def respell(self, keys: Mapping[str, str]) -> None:
        """With `{"-t": "target"}`, both `-t Wolf` and `t=Wolf` are read from now on as `target=Wolf`."""
        tokens, self._unread = iter(self._unread), []
        for token in tokens:
            if token.key:
                token = replace(token, key=keys.get(token.key) or keys.get(f"-{token.key}") or token.key)
            elif not token.quoted and (key := keys.get(token.text.casefold())):
                value = next(tokens, None)
                if value is None or value.key:
                    raise self.misread(echo(token.text), " needs a value after it.")
                token = replace(value, key=key, span=(token.span[0], value.span[1]))
            self._unread.append(token)

    def has_number(self) -> bool:
        return bool(_NUMBER.fullmatch(self.peek()))

    def number(self, default: int | None = None, *, least: int = 1, most: int = BIGGEST) -> int:
        if default is not None and not self:
            return default
        return self._whole(self.word("a number"), least, most)

    def _whole(self, text: str, least: int, most: int) -> int:
        if not _NUMBER.fullmatch(text):
            raise self.misread(echo(text), " is not a whole number.")
        if not least <= int(text) <= most:
            bounds = (
                f"{least} or more" if int(text) < least and most == BIGGEST else f"from {least} to {most:,}"
            )
            raise Misread(f"{text} will not do: the number is {bounds}.")
        return int(text)

    def option(self, key: str, *choices: str) -> str | None:
        """The value of `key=`: as typed, or in lower case if it must be one of `choices`."""
        given = [token for token in self._unread if token.key == key]
        if len(given) > 1:
            raise Misread(f"{key}= is given twice.")
        value = self._use(given[0]) if given else None
        if value is None or (value and not choices):
            return value
        if value.casefold() not in choices:
            raise self.misread(f"{key}= takes ", listed(choices, "or") or "a value", ".")
        return value.casefold()

    def options(self, key: str) -> list[str]:
        """Every value of a key that may be repeated, or hold a list: `with=a,b`."""
        given = [self._use(token) for token in list(self._unread) if token.key == key]
        return [part.strip() for value in given for part in value.split(",") if part.strip()]

    def number_option(self, key: str, default: T, *, least: int = 0, most: int = BIGGEST) -> int | T:
        value = self.option(key)
        return default if value is None else self._whole(value, least, most)

    def values(self) -> dict[str, Value | None]:
        """Every pair that is left, as sheet values. `key=` with nothing after it gives None."""
        values: dict[str, Value | None] = {}
        for token in [token for token in self._unread if token.key]:
            key = token.key or ""
            if key in values:
                raise Misread(f"{key}= is given twice.")
            if len(key) > LONGEST_KEY:
                raise Misread(f"The name of a value has {LONGEST_KEY} letters at most.")
            token.check_quotes()
            self._use(token)
            text = self._whole_list(token)
            values[key] = read_value(key, text) if text else None
        return values

    def _whole_list(self, token: _Token) -> str:
        """`skills=arcana, history` is one value, though a space follows its comma."""
        items = [token.text]
        for word in self._plain() if token.text[:1].isalpha() else ():
            if self._text[token.span[1] - 1 : word.span[0]] == ", ":
                items.append(self._use(token := word))
        return ",".join(items)

    def rest(self, *, label: bool = True) -> str:
        """All that is unread, as typed: dice, or a command. Without `label`, only up to any `#`."""
        parts, place = [], 0
        for start, stop in sorted(self._cut):
            parts.append(self._text[place:start])
            place = stop
        parts.append(self._text[place:])
        self._unread, self._cut = [], [(0, len(self._text))]
        if label:
            parts.append(f" {self._label}")
            self._label = ""
        return " ".join("".join(parts).split())

    def command(self) -> Command:
        """All that is unread, as a command of its own."""
        arguments = self.rest(label=False)
        if not arguments:
            raise self.misread("That needs a command.")
        label, self._label = self._label, ""
        return Command("", arguments, label).inner

    def text(self, what: str = "a few words") -> str:
        """All that is unread, as someone's own words, made safe to post."""
        text = inert(self.rest())
        if text[:1] == text[-1:] == '"' and text.count('"') == 2:
            text = text[1:-1].strip()
        if not text:
            raise self.misread(f"That needs {what}.")
        return text

    def done(self) -> None:
        if self._unread:
            start, stop = self._unread[0].span
            raise self.misread("I do not understand ", echo(self._text[start:stop]), " here.")
