"""The archive proper: a post a line, only ever added to."""

import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from pbp.errors import UsageError
from pbp_adapters.posts import Page, Post, Thread

_OPENING = b'{"id":'
# Forums write the reader's session into links, and whoever has it is logged in as the bot.
_SESSION = re.compile(r"(?<=[?&;])(?:sid|s|PHPSESSID|csrfKey|my_post_key)=[0-9a-zA-Z,-]{26,}(?:&amp;|[&;])?")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class SavedPost(BaseModel):
    id: str
    author: str
    author_id: str | None
    posted_at: datetime | None
    url: str
    text: str
    html: str
    thread: str
    title: str
    page: str  # the adapter's cursor, from which the next run goes on
    saved_at: datetime


class SavedThread:
    def __init__(self, path: Path) -> None:
        """Changes nothing until there is something to add."""
        self.path = path
        self.versions: dict[str, list[SavedPost]] = {}  # of each post, oldest first
        self.last: SavedPost | None = None
        self._intact_bytes = 0
        self._lacks_line_end = False  # as an editor may leave the last line
        if path.exists():
            for post in self._read():
                self._remember(post)

    def add(self, thread: Thread, page: Page) -> None:
        """Save the page's new posts, and those whose words have changed."""
        title = page.title or (self.last.title if self.last else "")
        posts = (_saved(post, thread, title, page.cursor) for post in page.posts)
        news = [
            post
            for post in posts
            if post.id not in self.versions or self.versions[post.id][-1].text != post.text
        ]
        if not news:
            return
        # Escaped, since some readers of JSON Lines take these for the end of a line.
        text = "\n" * self._lacks_line_end + "".join(post.model_dump_json() + "\n" for post in news)
        content = re.sub("[\x85\u2028\u2029]", lambda odd: f"\\u{ord(odd[0]):04x}", text).encode()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.truncate(self._intact_bytes)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        self._intact_bytes += len(content)
        self._lacks_line_end = False
        for post in news:
            self._remember(post)

    def _remember(self, post: SavedPost) -> None:
        self.versions.setdefault(post.id, []).append(post)
        self.last = post

    def _read(self) -> Iterator[SavedPost]:
        with self.path.open("rb") as file:
            lines = (line for chunk in file for line in chunk.splitlines(keepends=True))
            for number, line in enumerate(lines, 1):
                line_itself, is_ended = line.removeprefix(b"\xef\xbb\xbf"), line.endswith((b"\n", b"\r"))
                content = line_itself.strip(b"\0 \r\n")
                try:
                    if content or not is_ended:
                        yield SavedPost.model_validate_json(content if is_ended else line_itself)
                except ValidationError:
                    if not is_ended and (self.last or _OPENING.startswith(content[: len(_OPENING)])):
                        return  # torn by a crash: its post is fetched again
                    raise self._damaged(number) from None
                self._intact_bytes += len(line)
                self._lacks_line_end = not is_ended

    def _damaged(self, number: int) -> UsageError:
        if self.last:
            return UsageError(f"Line {number} of {self.path} is damaged. Mend or delete that line.")
        return UsageError(f"{self.path} is not an archive. Choose another name with --out.")


def _saved(post: Post, thread: Thread, title: str, cursor: str) -> SavedPost:
    return SavedPost(
        id=post.id,
        author=_whole(post.author),
        author_id=post.author_id,
        posted_at=post.posted_at,
        url=post.url,
        text=_whole(post.text),
        html=_SESSION.sub("", _whole(post.html)),
        thread=thread.url,
        title=_whole(title),
        page=cursor,
        saved_at=datetime.now(UTC).replace(microsecond=0),
    )


def _whole(text: str) -> str:
    """An API may cut an emoji in two, and UTF-8 cannot hold the half."""
    return _HALF_CHARACTER.sub("\ufffd", text)
