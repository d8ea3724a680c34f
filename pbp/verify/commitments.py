"""Commitments to secret and sealed commands, as posts announce and open them."""

import re

from pbp.proofs.chain import commitment

_ANNOUNCED = re.compile(r"Commitment ([0-9a-f]{64})")
_NUMBERED = re.compile(r"Secret (\d{1,12})")
_OPENED = r"Commitment {} opens with salt ([0-9a-f]{{64}}), seat (\d{{1,9}}) and\s+[“\"](.*)"
_FORGOTTEN = ("(forgotten)”", '(forgotten)"')


def announced_in(text: str) -> str:
    """The last, since the name before it is somebody's own text."""
    return next(reversed(_ANNOUNCED.findall(text)), "")


def secret_number(text: str) -> int | None:
    return next(map(int, reversed(_NUMBERED.findall(text))), None)


def is_erased(text: str, digest: str) -> bool:
    """Whether its author was forgotten before the commitment was opened."""
    found = re.search(_OPENED.format(re.escape(digest)), text)
    return bool(found and found[3].startswith(_FORGOTTEN))


def opened_command(text: str, digest: str, table: str) -> str | None:
    """The command with which the text opens this commitment, if it does."""
    if not (found := re.search(_OPENED.format(re.escape(digest)), text)):
        return None
    salt, seat, rest = found.groups()
    commands = (rest[: quote.start()] for quote in re.finditer('[”"]', rest))
    return next((c for c in commands if commitment(bytes.fromhex(salt), table, int(seat), c) == digest), None)
