"""An entry's words as a story has them: what happened, without prompts, advice, mistakes or proofs."""

from collections.abc import Iterator

from pbp.render.blocks import is_commitment, is_refusal
from pbp.store.entries import changes_of, is_erased
from pbp.store.log import Record
from pbp_engine.features import SHARED_VERBS
from pbp_engine.values.events import EventKind
from pbp_engine.values.report import (
    Aside,
    Grid,
    Line,
    Person,
    Report,
    Span,
    Strong,
    Title,
    Typed,
    leaves,
    topic_of,
)

_BUSINESS = {
    *(EventKind.HINT, EventKind.GUEST, EventKind.FAULT, EventKind.REMINDER, EventKind.REQUEST),
    *(EventKind.OPEN, EventKind.TERMS, EventKind.NOTICE),
}
_NO_DEEDS = {"macro", "timezone", *(name for name, verb in SHARED_VERBS.items() if verb.kind == "question")}


def retold(record: Record) -> Report:
    """Empty if the entry is no part of the story."""
    body = record.body
    if not body.draw and (
        body.refused or body.kind in _BUSINESS or body.verb in _NO_DEEDS or _only_asks(record)
    ):
        return ()
    if body.kind == EventKind.PROSE and _speaks_to_the_poster(record.report):
        return ()
    if is_erased(record.entry, "words"):
        return record.report
    blocks = tuple(_blocks(record.report))
    return blocks if any(topic_of(block) is None for block in blocks) else ()


def _only_asks(record: Record) -> bool:
    """A system's own question is known by its answer, which changes nothing and is about nobody."""
    body, entry = record.body, record.entry
    is_typed = body.kind in (EventKind.COMMAND, EventKind.PROSE) and not body.cause
    match record.report:
        case ((Strong(entry.character), *_), *_):
            return False
    return is_typed and not (changes_of(entry) or body.reveals or body.undoes)


def _speaks_to_the_poster(report: Report) -> bool:
    """As about a vote that could not be read."""
    match report:
        case ((Person(call=True), ": ", *_),):
            return True
    return False


def _blocks(report: Report) -> Iterator[Line | Title | Grid]:
    topic = ""
    for block in report:
        if (named := topic_of(block)) is not None:
            topic = named
            yield block
        elif topic.startswith("move"):
            yield from _name_of_phase(block)
        elif topic.startswith("round "):  # the round over again
            continue
        elif not isinstance(block, tuple):
            yield Title(block.text) if isinstance(block, Title) else block  # a fold is opened
        elif not _is_no_part_of_the_story(block) and (line := _without_advice(block)):
            yield line


def _name_of_phase(block: Line | Title | Grid) -> Report:
    """Of all that says whose move it is, only a heading such as Round 2 or Night 1."""
    match block:
        case (Strong() as name,) | (Strong() as name, " · ", *_):
            return ((name,),)
    return ()


def _is_no_part_of_the_story(line: Line) -> bool:
    match line:
        case (Strong("Deadline: "), *_):
            return True
    return is_commitment(line) or is_refusal(line) or all(type(span) is Aside for span in line)


def _without_advice(line: Line) -> Line:
    """Less each sentence that says what to type."""
    if not any(isinstance(span, Typed) for span in leaves(line)):
        return line
    sentences: list[list[Span]] = [[]]
    for span in line:
        while isinstance(span, str) and ". " in span:
            end, stop, span = span.partition(". ")
            sentences[-1].append(end + stop)
            sentences.append([])
        sentences[-1].append(span)
        if isinstance(span, str) and span.endswith("."):
            sentences.append([])
    told = (each for each in sentences if not any(isinstance(span, Typed) for span in each))
    return tuple(span for sentence in told for span in sentence if span)
