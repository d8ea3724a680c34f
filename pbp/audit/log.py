"""The audit log: the whole ledger for the GM's eyes, secrets included."""

from collections.abc import Iterator

from sqlmodel import select

from pbp.audit.words import lines_of, printable
from pbp.store.entries import part, report_of, whispers_of
from pbp.store.ledger import Ledger
from pbp.store.tables import Seat


def log_lines(ledger: Ledger) -> Iterator[str]:
    names = {
        seat.number: seat.name
        for seat in ledger.session.exec(select(Seat).where(Seat.game == ledger.game.name))
    }
    for entry in ledger:
        facts = [f"#{entry.seq}", f"{entry.at:%Y-%m-%d %H:%M} UTC", entry.kind]
        facts += [printable(names[entry.seat])] if entry.seat else []
        facts += [f"post {entry.body['post']}"] if "post" in entry.body else []
        facts += [f"({flag})" for flag in entry.body.get("flags", ())]
        yield "  ".join(facts)
        said = list(lines_of(report_of(entry), names.__getitem__))
        for whisper in whispers_of(entry):
            said += (f"privately: {line}" for line in lines_of(whisper.report, names.__getitem__))
        said += (f"{when}: {printable(text)}" for when, text in part(entry, "edit").items())
        yield from (f"    {line}" for line in said if line)
