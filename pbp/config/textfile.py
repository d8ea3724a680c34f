"""Reading a file that a person wrote, however their editor saved it."""

import os
from io import BufferedReader, TextIOWrapper
from pathlib import Path

from w3lib.encoding import read_bom

from pbp.errors import UsageError


def resolve(folder: Path, path: str) -> Path:
    """`Path.expanduser` would raise for `~draft.toml`, where the ~ stands for nobody's home."""
    return folder / os.path.expanduser(path)  # noqa: PTH111


def open_text(path: Path, errors: str = "strict") -> "TextIOWrapper[BufferedReader]":
    """UTF-8, unless a byte-order mark says otherwise: Notepad and PowerShell may save as UTF-16."""
    file = path.open("rb")
    encoding, mark = read_bom(file.peek())
    file.read(len(mark or b""))
    return TextIOWrapper(file, encoding or "utf-8", errors)


def read_text(path: Path, largest: int, if_absent: str = "") -> str:
    """`largest` is in bytes. `if_absent` is advice for when there is no such file."""
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        advice = if_absent if isinstance(error, FileNotFoundError) else ""
        raise UsageError(f"{path}: {error.strerror}. {advice}".rstrip()) from None
    return text_of(data, str(path), largest)


def text_of(data: bytes, name: str, largest: int) -> str:
    """The same, of a file that has been read or uploaded."""
    if len(data) > largest:
        size = f"{largest // 1_000_000} MB" if largest >= 1_000_000 else f"{largest // 1_000} kB"
        raise UsageError(f"{name} is too big: it may have {size} at most.")
    encoding, mark = read_bom(data)
    data = data.removeprefix(mark or b"")
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{name}, line {line}: this is not UTF-8. Save the file again as UTF-8.") from None
    if "\0" in text:
        raise UsageError(f"{name}, line 1: this is not plain text. Save the file again as UTF-8.")
    return text


def stamp_of(path: Path) -> tuple[int, int] | None:
    """It changes whenever the file is saved."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
