"""Taking someone's words out of a ledger, and out of every later entry that repeats them.

A part is chained by its digest, so it is erased whole. Only the `secret` part, which no export shows,
is redacted instead: it also holds hidden numbers and the way to earlier secrets, which the game needs.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import Any

from pbp.store import reports
from pbp.store.entries import FORGOTTEN, body_of, changes_of, command_of, event_of, is_erased, part, report_of
from pbp.store.erasure.quotations import pieces_of, quotations_in, without
from pbp.store.erasure.traces import Traces, gist
from pbp.store.ledger import Ledger
from pbp.store.tables import Entry
from pbp_engine.game import is_ballot, is_round_log
from pbp_engine.values.events import Change, EventKind
from pbp_engine.values.report import Cite, Quoted, Strong

NAMING_VERBS = ("seat", "gm")  # they take an account's name, in any case


class Erasure:
    def __init__(
        self, ledger: Ledger, traces: Traces, is_theirs: Callable[[Entry], bool], seats: Collection[int] = ()
    ) -> None:
        """All words of `seats` go, wherever they are quoted."""
        self._ledger, self.traces, self._is_theirs, self._forgotten = ledger, traces, is_theirs, seats
        self._authors: set[int | None] = set()  # the seats of their entries so far
        self._tainted: dict[str, set[str]] = defaultdict(set)  # their text in the state, by key
        self._round_log: set[Cite] = set()  # their notes in the round's log, as a summary cites them
        self.erased: set[int] = set()

    def run(self, first: int) -> None:
        state: dict[str, Change] = {}
        for entry in self._ledger.since(first):
            self._erase_from(entry)
            if self._tainted:
                state |= {change.key: change for change in changes_of(entry) if change.key in self._tainted}
        self._ledger.apply(state.values())
        if state:
            # The game may now wait for something else, which the bot works out when this falls due.
            game = self._ledger.game
            game.due_at = self._ledger[game.length].at

    def _erase_from(self, entry: Entry) -> None:
        gone = set()
        if theirs := self._is_theirs(entry):
            self._learn(entry)
            gone |= {"author", "edit"}
        elif any(map(self.traces.names, part(entry, "edit").values())):
            gone.add("edit")
        if is_erasing := theirs or self._repeats(entry):
            self.erased.add(entry.seq)
            gone.add("words")
            notes = [change.after for change in changes_of(entry) if is_round_log(change.key)]
            self._round_log.update(Cite(text, entry.seq) for text, _ in _leaves(notes))
        for key, before, after in part(entry, "game").get("texts", ()):
            old, new = part(entry, before), part(entry, after)
            gone |= {before} if self._holds_theirs(key, old) else set()
            added = _strings(new) - _strings(old)
            # The vote that closes a poll is erased for the count that it shows, and must still be counted.
            is_spared = is_ballot(key) and not theirs and not any(map(self._names_them, added))
            self._follow(entry, key, added, is_erasing and not is_spared)
            gone |= {after} if self._holds_theirs(key, new) else set()
        kept = {name: each for name, each in entry.parts.items() if name not in gone}
        if "secret" in kept:
            kept["secret"] = {**kept["secret"], "value": self._redacted(entry, theirs, is_erasing)}
        if kept != entry.parts:
            entry.parts = kept

    def _learn(self, entry: Entry) -> None:
        self._authors.add(entry.seat)
        typed, event = self._typed(entry), event_of(entry)
        in_secret = tuple(_strings(part(entry, "secret").get("changes")))
        for quoted in quotations_in((event.command, event.report, event.whispers, in_secret)):
            if gist(quoted.text) in typed:
                self.traces.add_phrase(quoted.text.strip("“”"))
        for text in part(entry, "edit").values():
            self.traces.add_post(text)

    def _repeats(self, entry: Entry) -> bool:
        body, command = body_of(entry), command_of(entry)
        report = () if is_erased(entry, "words") else report_of(entry)
        pieces = list(pieces_of(report))
        # A guest has no seat, so their name stands in the report itself.
        guest = [each.text for each in pieces if isinstance(each, Strong) and body.kind == EventKind.GUEST]
        quotations = (*quotations_in(report), *map(Quoted, (command, *guest)))
        return (
            self.traces.names(command, any_case=body.verb in NAMING_VERBS)
            or any(map(self._names_them, _words_kept(entry)))
            or not self.erased.isdisjoint(body.reveals)
            or any(isinstance(each, Cite) and each in self._round_log for each in pieces)
            or any(self._is_repeated(entry, quoted) for quoted in quotations)
        )

    def _names_them(self, text: str) -> bool:
        return self.traces.names(text) or self.traces.is_name(text)

    def _is_repeated(self, entry: Entry, quoted: Quoted) -> bool:
        """Someone else may well have typed the same label for themselves."""
        text = quoted.text
        return (
            quoted.seat in self._forgotten
            or self.traces.names(text)
            or (self.traces.has_phrase(text) and gist(text) not in self._typed(entry, afresh=True))
        )

    def _typed(self, entry: Entry, *, afresh: bool = False) -> str:
        """With `afresh`, not a command that was kept for later by someone who is being forgotten."""
        kept = afresh and entry.seat in self._authors
        texts = [] if kept else [command_of(entry)]
        post = self._ledger.post_of(entry)
        if post and post.seat == entry.seat:
            texts += [post.text, *(slot["played"] for slot in post.tags)]
        return gist(" ".join(texts))

    def _follow(self, entry: Entry, key: str, new: set[str], is_erasing: bool) -> None:
        """Text that an entry puts into the state belongs to whoever caused that entry."""
        if not new or body_of(entry).undoes:
            return
        if not is_erasing:
            self._tainted.get(key, set()).difference_update(new)
            return
        self._tainted[key] |= new
        if not is_round_log(key):
            for text in new:
                self.traces.add_phrase(text)

    def _holds_theirs(self, key: str, value: Any) -> bool:
        return key in self._tainted and not self._tainted[key].isdisjoint(_strings(value))

    def _redacted(self, entry: Entry, theirs: bool, is_erasing: bool) -> dict[str, Any]:
        def whispered(stored: list[Any]) -> Any:
            report = reports.load(stored)
            redacted = without(report, lambda quoted: theirs or self._is_repeated(entry, quoted))
            return stored if redacted == report else reports.dump(redacted)

        secret = dict(part(entry, "secret"))
        if "whispers" in secret:
            secret["whispers"] = [[seats, whispered(report)] for seats, report in secret["whispers"]]
        if "changes" in secret:
            typed = self._typed(entry)
            secret["changes"] = [
                self._redacted_change(entry, typed, is_erasing, *each) for each in secret["changes"]
            ]
        return secret

    def _redacted_change(
        self, entry: Entry, typed: str, is_erasing: bool, key: str, before: Any, after: Any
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
        self._follow(entry, key, (prose & _strings(after)) - _strings(before), is_erasing)
        return [key, old, _mapped(after, redact)]


def _words_kept(entry: Entry) -> Iterator[str]:
    """What it adds to the state. A vote may name someone, and have no command that does."""
    for _, before, after in part(entry, "game").get("texts", ()):
        yield from _strings(part(entry, after)) - _strings(part(entry, before))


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


def _mapped(
    value: Any, change: Callable[[str, str, dict[str, Any]], str], field: str = "", holder: Any = None
) -> Any:
    if isinstance(value, dict):
        return {name: _mapped(item, change, name, value) for name, item in value.items()}
    if isinstance(value, list):
        return [_mapped(item, change, field, holder) for item in value]
    return change(value, field, holder or {}) if isinstance(value, str) else value
