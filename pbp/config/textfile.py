"""Reading a file that a person wrote, however their editor saved it."""

import codecs
import re
from pathlib import Path

from pbp.errors import UsageError


def read_text(path: Path, largest: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}.") from None
    if len(data) > largest:
        size = f"{largest // 1_000_000} MB" if largest >= 1_000_000 else f"{largest // 1_000} kB"
        raise UsageError(f"{path} is too big: it may have {size} at most.")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}, line {line}: this is not UTF-8. Save the file again as UTF-8.") from None
    if "\0" in text:
        raise UsageError(f"{path}, line 1: this is not plain text. Save the file again as UTF-8.")
    return re.sub(r"\r\n?", "\n", text)
