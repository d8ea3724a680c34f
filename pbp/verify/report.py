"""The findings, for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from rich.text import Text

from pbp.render.blocks import printable
from pbp.verify.findings import Finding, Findings

MOST_OF_A_KIND = 20  # faults are all shown
_SCOPE = {
    "thread": "Only the posts of {trusted} were trusted, as the author of the opening post.",
    "export": "The export agrees with itself and its own key. To tie it to the game, add --thread URL.",
    "both": "The export was compared with the posts of {trusted}, the author of the opening post.",
}


def report(found: Findings, subject: str) -> Text:
    lines = [
        *_section("Faults", found.faults, "✗", "red", len(found.faults)),
        *_section("Not checked", found.unchecked, "?", "yellow", MOST_OF_A_KIND),
        *_section("Worth knowing", found.notes, "·", "cyan", MOST_OF_A_KIND),
    ]
    if found.unlisted:
        lines += [Text(f"{found.unlisted:,} more findings are not listed."), Text()]
    counts = f"{_count(found.entries, 'entry', 'entries')} and {_count(found.rolls, 'roll', 'rolls')}"
    counts += f" of table {found.table}" * bool(found.table)
    if not found.ok:
        lines.append(
            _line(f"Not verified: {_count(len(found.faults), 'fault', 'faults')} in {counts}.", "bold red")
        )
    else:
        extent = ", but for what is listed as not checked" * bool(found.unchecked)
        lines.append(_line(f"Verified{extent}: {counts}.", "bold green"))
    if found.public_key:
        lines.append(_line(f"The key begins {found.public_key[:16]}, and the head {found.head[:16]}.", "dim"))
    if found.trusted or (found.ok and subject == "export"):
        lines.append(_line(_SCOPE[subject].format(trusted=" and ".join(found.trusted)), "dim"))
    return Text("\n").join(lines)


def _section(title: str, findings: Sequence[Finding], sign: str, colour: str, most: int) -> Iterator[Text]:
    if not findings:
        return
    yield Text(title, "bold")
    # Faults stay in the game's order; the rest read better by kind.
    ordered = findings if most >= len(findings) else sorted(findings, key=attrgetter("kind"))
    for _, group in groupby(ordered, key=attrgetter("kind")):
        alike = list(group)
        for finding in alike[:most]:
            yield Text.assemble((f"{sign} ", colour), _line(finding.message))
            if finding.link:
                in_file = "" if finding.link.startswith("http") else f", post {finding.post}"
                yield _line(f"  {finding.link}{in_file}", "dim")
        if len(alike) > most:
            yield Text(f"  … and {len(alike) - most:,} more like it, which --json lists.", "dim")
    yield Text()


def _line(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _count(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"
