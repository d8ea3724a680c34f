"""A dictionary in a temporary file, for more keys than belong in memory. It imports nothing slow."""

import json
import sqlite3
from typing import Any


class DiskDict:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # a nameless database is deleted when it is closed
        self._database.execute("CREATE TABLE item (key PRIMARY KEY, value) WITHOUT ROWID")

    def add(self, key: str, value: object = None) -> bool:
        """False if it was there already."""
        insert = "INSERT OR IGNORE INTO item VALUES (?, ?)"
        return bool(self._database.execute(insert, (key, json.dumps(value))).rowcount)

    def get(self, key: str) -> Any:
        row = self._database.execute("SELECT value FROM item WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else None

    def close(self) -> None:
        self._database.close()
