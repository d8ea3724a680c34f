"""Playing a script's steps, and checking what each expects."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pbp.errors import OperationError, UsageError
from pbp.render.arranging import Said, arranged
from pbp.script.memory import MemoryGame, WrongFaces
from pbp.script.own_words import own_words
from pbp.script.reading import Script, Step
from pbp_engine.values.events import Event
from pbp_engine.values.text import nearest


@dataclass(frozen=True)
class Played:
    step: Step
    public: list[tuple[int, str]]  # an entry's number, and its text
    private: list[tuple[str, str]]  # to whom, and what
    facts: dict[str, object]


def play_script(path: Path, *, all_facts: bool = True) -> Iterator[Played]:
    """Each step as it is played. After one whose expectations do not hold, it raises `OperationError`.

    Without `all_facts`, only a step that expects something has facts, which spares a count after each vote.
    """
    script = Script(path)
    table = MemoryGame(script.rules, script.gms)
    for step in script.steps:
        if step.by:
            table.seat(step.by)
    played = None
    for index, step in enumerate(script.steps):
        try:
            played = _play(table, step, played, with_facts=all_facts or bool(step.expect))
        except WrongFaces as error:
            raise UsageError(f"{script.place(index)}: {error}.") from None
        yield played
        if problem := next(_problems(played), None):
            raise OperationError(f"{script.place(index)}: {problem}")
        if table.faces:
            raise UsageError(f"{script.place(index)}: too many faces: {table.faces} were not rolled.")


def _play(table: MemoryGame, step: Step, last: Played | None, *, with_facts: bool) -> Played:
    first = table.next_entry
    table.faces = None if step.faces is None else list(step.faces)
    events = table.wait(step.after) if step.after else []
    if step.by:
        events += table.post(step.by, own_words(step.text or ""), private=step.private, typed=step.text or "")
    said = arranged(Said(first + index, event.report) for index, event in enumerate(events))
    public = [(each.entry, table.show(each.report)) for each in said]
    private = [
        (table.accounts[seat - 1], table.show(whisper.report))
        for event in events
        for whisper in event.whispers
        for seat in whisper.seats
    ]
    if not with_facts:
        return Played(step, public, private, {})
    # Most posts of a long quest are only talk, and need no new count.
    facts = last.facts | _of_the_step([]) if last and last.facts and not events else facts_of(table, events)
    return Played(step, public, private, facts)


def facts_of(table: MemoryGame, events: Sequence[Event]) -> dict[str, object]:
    """What holds after a step that gave these events."""
    turn = table.game.turn(hidden=True)
    sheets = table.game.sheets(hidden=True)
    return {
        **table.game.facts(),  # a sheet's own value of the same name takes its place
        **{f"{sheet.name}.{key}": value for sheet in sheets for key, value in sheet.values.items()},
        **_of_the_step(events),
        "turn.round": turn.round,
        "turn.phase": turn.phase,
        "turn.waiting": list(turn.waiting),
        "turn.paused": turn.paused,
    }


def _of_the_step(events: Sequence[Event]) -> dict[str, object]:
    results = [event for event in events if event.total is not None or event.outcome is not None]
    return {
        "ok": all(event.ok for event in events),
        "total": results[-1].total if results else None,
        "outcome": results[-1].outcome if results else None,
    }


def _problems(played: Played) -> Iterator[str]:
    step, facts = played.step, {_folded(key): value for key, value in played.facts.items()}
    for key, wanted in _flat(step.expect, facts):
        if _folded(key) not in facts:
            near = nearest(key, played.facts)
            yield f"there is no fact {key}." + (f" Did you mean {near}?" if near else "")
        elif (found := _written(facts[_folded(key)])) not in _ways_to_write(wanted):
            yield f"expected {key} = {_written(wanted)}, but it is {found}."
    # A commitment is random, and could hold any number by chance.
    public = re.sub("[0-9a-f]{64}", "…", "\n".join(text for _, text in played.public))
    private = "\n".join(text for _, text in played.private)
    yield from (f"the reply does not say {_written(text)}." for text in step.says if not _holds(public, text))
    yield from (f"the reply says {_written(text)}." for text in step.says_not if _holds(public, text))
    yield from (
        f"no private message says {_written(text)}." for text in step.whispers if not _holds(private, text)
    )


def _ways_to_write(wanted: object) -> set[str]:
    """TOML has no null, so an empty text also stands for a fact that does not apply."""
    return {_written(wanted), _written(None if wanted == "" else wanted)}


def _flat(
    wanted: Mapping[str, object], facts: Mapping[str, object], at: str = ""
) -> Iterator[tuple[str, object]]:
    """Without quotes, TOML reads `Ash.hp` as a table within a table. Some facts are tables themselves."""
    for key, value in wanted.items():
        if isinstance(value, dict) and not isinstance(facts.get(_folded(f"{at}{key}")), dict):
            yield from _flat(value, facts, f"{at}{key}.")
        else:
            yield f"{at}{key}", value


def _written(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str, sort_keys=True)
    return "nothing" if value is None else _composed(text)


def _holds(reply: str, text: str) -> bool:
    return _composed(text) in _composed(reply)


def _folded(key: str) -> str:
    return _composed(key).casefold()


def _composed(text: str) -> str:
    """An editor may save ë as an e and its dots."""
    return unicodedata.normalize("NFC", text)
