"""The practice forum, with the powers of its staff."""

from pbp_adapters.practice import Board


class StaffBoard(Board):
    def delete(self, post):
        self._run("DELETE FROM message WHERE id = ?", post)

    def lock(self, thread, locked=True):
        self._run("UPDATE thread SET locked = ? WHERE name = ?", locked, thread)
