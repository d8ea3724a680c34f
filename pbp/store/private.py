"""Files for their owner's eyes only: the key, and each forum's saved login."""

import json
import os
from collections import UserDict
from pathlib import Path
from tempfile import NamedTemporaryFile

from pbp.config.textfile import open_text
from pbp.errors import OperationError
from pbp.proofs.keys import Key


def write_private(path: Path, text: str) -> None:
    """Whole or not at all, even if the power fails."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as draft:
        try:
            draft.write(text)
            draft.flush()
            os.fsync(draft.fileno())
        except OSError:
            Path(draft.name).unlink()
            raise
    Path(draft.name).replace(path)


def read_key(path: Path) -> Key:
    try:
        with open_text(path) as file:
            return Key(bytes.fromhex(file.read()))
    except ValueError:
        raise OperationError(f"{path} does not hold a pbp key. Restore it from a backup.") from None


def make_key(path: Path) -> Key:
    key = Key.generate()
    write_private(path, key.export().hex() + "\n")
    return key


class Memory(UserDict[str, str]):
    """What a forum's adapter keeps between runs. Losing it costs one login.

    With no path, nothing is saved.
    """

    def __init__(self, path: Path | None) -> None:
        super().__init__()
        self._path = path
        self.reload()

    def reload(self) -> None:
        if not self._path:
            return
        try:
            self.data = dict(json.loads(self._path.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            self.data = {}

    def __setitem__(self, key: str, value: str) -> None:
        if self.data.get(key) != value:
            self.data[key] = value
            self._save()

    def __delitem__(self, key: str) -> None:
        del self.data[key]
        self._save()

    def _save(self) -> None:
        if self._path:
            write_private(self._path, json.dumps(self.data))
