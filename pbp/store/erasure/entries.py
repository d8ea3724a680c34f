"""Taking someone's words out of a ledger, and out of every later entry that repeats them.

A part is chained by its digest, so it is erased whole. Only the `secret` part, which no export shows,
is redacted instead: it also holds hidden numbers and the way to earlier secrets, which the game needs.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from pbp.store.entries import changes_of, part
from pbp.store.erased import FORGOTTEN
from pbp.store.erasure.traces import QUOTE, Traces, gist
from pbp.store.ledger import Ledger
from pbp.store.tables import Entry, PostRow
from pbp_engine.game import is_round_log
from pbp_engine.values.events import Change

NAMING_VERBS = ("seat", "gm")  # they take an account's name, in any case
_BATCH = 500


class Erasure:
    def __init__(self, ledger: Ledger, traces: Traces, is_theirs: Callable[[Entry], bool]) -> None:
        self._ledger, self._traces, self._is_theirs = ledger, traces, is_theirs
        self._seats: set[int | None] = set()
        self._tainted: dict[str, set[str]] = defaultdict(set)  # their text in the state, by key
        self._deeds: set[int] = set()  # entries whose line in a summary is theirs
        self.erased: set[int] = set()

    def run(self, first: int) -> None:
        state: dict[str, Change] = {}
        for entry in self._entries(first):
            self._visit(entry)
            if self._tainted:
                state |= {change.key: change for change in changes_of(entry) if change.key in self._tainted}
        self._ledger.apply(state.values())

    def _entries(self, first: int) -> Iterator[Entry]:
        for start in range(first, self._ledger.game.length + 1, _BATCH):
            yield from self._ledger.between(start, start + _BATCH - 1)

    def _visit(self, entry: Entry) -> None:
        gone = set()
        if theirs := self._is_theirs(entry):
            self._learn(entry)
            gone |= {"author", "edit"}
        elif any(map(self._traces.names, part(entry, "edit").values())):
            gone.add("edit")
        if source := theirs or self._repeats(entry):
            self.erased.add(entry.seq)
            gone.add("words")
        for key, before, after in part(entry, "game").get("texts", ()):
            old, new = part(entry, before), part(entry, after)
            gone |= {before} if self._holds_theirs(key, old) else set()
            self._follow(entry, key, _strings(new) - _strings(old), source)
            gone |= {after} if self._holds_theirs(key, new) else set()
        kept = {name: each for name, each in entry.parts.items() if name not in gone}
        if "secret" in kept:
            kept["secret"] = {**kept["secret"], "value": self._redacted(entry, theirs, source)}
        if kept != entry.parts:
            entry.parts = kept

    def _learn(self, entry: Entry) -> None:
        self._seats.add(entry.seat)
        typed = self._typed(entry)
        for quoted in _quotes([part(entry, "words"), part(entry, "secret")]):
            if gist(quoted) in typed:
                self._traces.add_phrase(quoted)
        for text in part(entry, "edit").values():
            self._traces.add_post(text)

    def _repeats(self, entry: Entry) -> bool:
        words = part(entry, "words")
        command, report = words.get("command", ""), words.get("report", [])
        quotes = [*_quotes(report), *(_strings(report) if entry.kind == "guest" else ())]
        return (
            self._traces.names(command, any_case=entry.kind in NAMING_VERBS)
            or not self.erased.isdisjoint(entry.body.get("reveals", ()))
            or not self._deeds.isdisjoint(_cited_deeds(report))
            or any(self._is_repeated(entry, quoted) for quoted in (*quotes, command))
        )

    def _is_repeated(self, entry: Entry, quoted: str) -> bool:
        """Someone else may well have typed the same label for themselves."""
        return self._traces.names(quoted) or (
            self._traces.has_phrase(quoted) and gist(quoted) not in self._typed(entry, afresh=True)
        )

    def _typed(self, entry: Entry, *, afresh: bool = False) -> str:
        """With `afresh`, not a command that was kept for later by someone who is being forgotten."""
        kept = afresh and entry.seat in self._seats
        texts = [] if kept else [part(entry, "words").get("command", "")]
        post = self._ledger.session.get(PostRow, entry.post) if entry.post else None
        if post and post.seat == entry.seat:
            texts += [post.text, *(slot["played"] for slot in post.tags)]
        return gist(" ".join(texts))

    def _follow(self, entry: Entry, key: str, new: set[str], source: bool) -> None:
        """Text that an entry puts into the state belongs to whoever caused that entry."""
        if not new or "undoes" in entry.body:
            return
        if not source:
            self._tainted.get(key, set()).difference_update(new)
            return
        self._tainted[key] |= new
        if is_round_log(key):
            self._deeds.add(entry.seq)
        else:
            for text in new:
                self._traces.add_phrase(text)

    def _holds_theirs(self, key: str, value: Any) -> bool:
        return key in self._tainted and not self._tainted[key].isdisjoint(_strings(value))

    def _redacted(self, entry: Entry, theirs: bool, source: bool) -> dict[str, Any]:
        def quotation(text: str) -> str:
            return QUOTE.sub(
                lambda found: f"“{FORGOTTEN}”" if theirs or self._is_repeated(entry, found[1]) else found[0],
                text,
            )

        secret = dict(part(entry, "secret"))
        if "whispers" in secret:
            secret["whispers"] = _mapped(secret["whispers"], lambda text, *_: quotation(text))
        if "changes" in secret:
            typed = self._typed(entry)
            secret["changes"] = [
                self._redacted_change(entry, typed, source, *each) for each in secret["changes"]
            ]
        return secret

    def _redacted_change(
        self, entry: Entry, typed: str, source: bool, key: str, before: Any, after: Any
    ) -> list[Any]:
        def redact(text: str, field: str, holder: dict[str, Any]) -> str:
            if "digest" in holder:  # a commitment, which says whose it is
                if field != "command" or holder["entry"] not in self.erased:
                    return text
                self._tainted.setdefault(key, set())
            elif text not in self._tainted.get(key, ()):
                return text
            return "pass" if field == "command" and "paid" in holder else FORGOTTEN

        old = _mapped(before, redact)
        # Among hidden numbers, names and terms of the rules, only these are people's own words.
        prose = {
            text
            for text, field in _leaves(after)
            if field in ("command", "label") or (" " in text and field != "name" and gist(text) in typed)
        }
        self._follow(entry, key, (prose & _strings(after)) - _strings(before), source)
        return [key, old, _mapped(after, redact)]


def _leaves(value: Any, field: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield value, field
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _leaves(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, field)


def _strings(value: Any) -> set[str]:
    return {text for text, _ in _leaves(value) if any(map(str.isalpha, text))}


def _quotes(value: Any) -> Iterator[str]:
    return (quoted for text, field in _leaves(value) if field != "cite" for quoted in QUOTE.findall(text))


def _cited_deeds(report: list[Any]) -> Iterator[int]:
    """A summary cites an entry by what was done in it, and anything else by its number."""
    for span in (span for line in report if isinstance(line, list) for span in line):
        match span:
            case {"cite": [text, seq]} if text.casefold() not in (f"#{seq}", f"entry {seq}"):
                yield seq


def _mapped(
    value: Any, change: Callable[[str, str, dict[str, Any]], str], field: str = "", holder: Any = None
) -> Any:
    if isinstance(value, dict):
        return {name: _mapped(item, change, name, value) for name, item in value.items()}
    if isinstance(value, list):
        return [_mapped(item, change, field, holder) for item in value]
    return change(value, field, holder or {}) if isinstance(value, str) else value
