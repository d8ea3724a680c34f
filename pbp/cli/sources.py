"""What `pbp scan`, `pbp tally` and `pbp verify` share in reading their arguments."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pbp.errors import UsageError
from pbp_adapters.detect.engines import KINDS

_IN_A_FOLDER = (".html", ".htm", ".xhtml", ".php", ".json", ".jsonl")


def is_address(source: str) -> bool:
    return bool(re.match(r"\s*<?(?:https?://|www\.)", source, re.IGNORECASE))


def forum_kind(typed: str | None) -> str | None:
    """`--kind`, in any case and with or without a version: phpBB3."""
    kind = typed and typed.lower().rstrip("0123456789.")
    if typed and kind not in KINDS:
        raise UsageError(f"“{kind}” is no kind of forum. Choose from {', '.join(KINDS)}.")
    return kind


def files_in(sources: Iterable[str]) -> list[Path]:
    """Each once. A folder stands for the pages and exports in it."""
    return list(dict.fromkeys(file for source in sources for file in _files_at(Path(source))))


@contextmanager
def reading_files() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"{error.filename} cannot be read ({error.strerror}).") from None


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if files := sorted(
        file for file in path.iterdir() if file.suffix.lower() in _IN_A_FOLDER and file.is_file()
    ):
        return files
    raise UsageError(f"{path} holds no saved page and no export.")
