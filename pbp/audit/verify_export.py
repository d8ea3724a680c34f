"""Checking that an export agrees with itself and with its own key."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from pbp.errors import Mistake
from pbp.proofs import chain
from pbp.proofs.keys import SCHEME, is_signature, message
from pbp.proofs.stream import dice_from
from pbp_engine.dice import DiceError, roll_one

_UNHASHED = ("parts", "digest", "head")


@dataclass
class Findings:
    table: str = ""
    public_key: str = ""
    head: str = chain.GENESIS
    entries: int = 0
    rolls: int = 0
    hidden: int = 0
    faults: list[str] = field(default_factory=list)


def verify_export(lines: Iterable[str]) -> Findings:
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    header = _header(next(filled, (1, ""))[1])
    checker = _Checker()
    for number, line in filled:
        try:
            checker.check(json.loads(line))
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
            checker.findings.faults.append(f"Line {number} is not a whole entry.")
    found = checker.findings
    if (header.get("entries"), header.get("head")) != (found.entries, found.head):
        found.faults.append(
            f"The header does not match the last entry, #{found.entries}: entries are missing or changed."
        )
    if (header.get("table"), header.get("public_key")) != (found.table, found.public_key):
        found.faults.append("The header's table or key is not the one that the game announced.")
    return found


def _header(line: str) -> dict[str, Any]:
    try:
        header = json.loads(line)
    except ValueError:
        header = None
    if not isinstance(header, dict) or header.get("format") != SCHEME:
        raise Mistake(f"That is not a {SCHEME} export. Make one with `pbp export GAME --format jsonl`.")
    return header


class _Checker:
    def __init__(self) -> None:
        self.findings = Findings()
        self._next_tags: dict[tuple[str, str], int] = {}

    def check(self, entry: dict[str, Any]) -> None:
        found, seq = self.findings, entry["seq"]
        if seq != found.entries + 1:
            found.faults.append(f"Entry #{seq} follows #{found.entries}.")
        found.entries = int(seq)
        found.head = chain.next_head(found.head, seq, entry["kind"], entry["digest"])
        if entry.keys() == {"seq", "kind", "digest"}:
            found.hidden += 1
            return
        if entry["head"] != found.head:
            self._fault("does not follow from the entries before it")
            found.head = entry["head"]
        if (
            chain.digest({key: value for key, value in entry.items() if key not in _UNHASHED})
            != entry["digest"]
        ):
            self._fault("has been changed")
        if any(chain.digest(part) != entry["digests"].get(name) for name, part in entry["parts"].items()):
            self._fault("has words that were changed")
        if "public_key" in entry:
            found.table, found.public_key = entry["table"], entry["public_key"]
        if "draws" in entry:
            self._check_dice(entry)

    def _check_dice(self, entry: dict[str, Any]) -> None:
        found, request = self.findings, (self.findings.table, entry["request"])
        if not is_signature(entry["proof"], message(*request, entry["beacon"]), found.public_key):
            self._fault(f"has a wrong proof for {entry['request']}")
        for draw in entry["draws"]:
            if draw["tag"] != self._next_tags.get(request, 0):
                self._fault(f"repeats or skips dice of {entry['request']}")
            self._next_tags[request] = draw["tag"] + 1
            proof = bytes.fromhex(entry["proof"])
            if list(map(dice_from(proof, draw["tag"]), draw["sides"])) != draw["faces"]:
                self._fault("has faces that its proof does not give")
            dice = dice_from(proof, draw["tag"])
            for roll in draw["rolls"]:
                found.rolls += 1
                try:
                    total = roll_one(roll["expression"], dice, roll["dialect"]).total
                except DiceError:
                    total = None
                if total != roll["total"]:
                    self._fault(f"has a wrong total for {roll['expression']}")

    def _fault(self, what: str) -> None:
        self.findings.faults.append(f"Entry #{self.findings.entries} {what}.")
