"""The last step of reading any markup: lines of text, with the holes that quotes and code left closed up."""

import re

# Unicode keeps these noncharacters for a program's own use.
HOLE = "\ufdd0"  # something taken out of a line
BLOCK_HOLE = "\ufdd1"  # something taken out between lines
EDGE = "\ufdd2"  # a line ends here, unless one just has

# Where a forum has no inline code, bold text that starts with this invisible character stands in for it.
CODE_MARK = "\u2060"
# A code block that starts with this one is a reply's small print, and so among its own words.
BOX_MARK = "\u2063"
HAIR_SPACE = "\u200a"

_OURS = dict.fromkeys(range(0xFDD0, 0xFDF0))
_UNSEEN = dict.fromkeys(map(ord, f"\u200b\ufeff{CODE_MARK}{HAIR_SPACE}"))
_SPACES = re.compile("[\u00a0\t]")
_RUN_OF_EDGES = re.compile(f"(?<! ) *(?:\n *)?{EDGE}[ {EDGE}]*")
_INSIDE_BRACKETS = re.compile(r"[^\[]{0,500}?(?:\]|\[/)")
_COMMAND = re.compile(f"[ {HOLE}]*[!/]")


def visible(text: str) -> str:
    """Leave out the unseen characters with which a writer keeps text from being taken for markup."""
    return text.translate(_UNSEEN)


def typed(text: str) -> str:
    """A run of the author's text, fit to be joined with this module's marks."""
    return _SPACES.sub(" ", text.translate(_OURS))


def finish(text: str) -> str:
    """Close the holes, but leave … wherever closing one could make a tag that nobody typed."""
    text = re.sub(BLOCK_HOLE, lambda hole: f"{EDGE}…{EDGE}" if _in_brackets(hole) else EDGE, text)
    text = re.sub(HOLE, lambda hole: "…" if _in_brackets(hole) else HOLE, text)
    lines = (_close_line(line) for line in _RUN_OF_EDGES.sub("\n", text).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _in_brackets(hole: re.Match[str]) -> bool:
    return bool(_INSIDE_BRACKETS.match(hole.string, hole.end()))


def _close_line(line: str) -> str:
    line = line.rstrip(f" {HOLE}")
    if _COMMAND.match(line):
        return line.replace(HOLE, "…").strip()
    return " ".join(filter(None, (part.strip() for part in line.split(HOLE))))
