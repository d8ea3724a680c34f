"""Walking a thread's pages."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pbp_adapters.errors import Unreadable
from pbp_adapters.forum import Forum
from pbp_adapters.posts import Page, Post, Thread

Known = Callable[[str], bool]


@dataclass(frozen=True)
class Stretch:
    """Neighbouring pages, read one after the other."""

    pages: tuple[Page, ...]

    @property
    def posts(self) -> list[Post]:
        return list({post.id: post for page in self.pages for post in page.posts}.values())

    @property
    def from_start(self) -> bool:
        return self.pages[0].previous is None

    @property
    def to_end(self) -> bool:
        return self.pages[-1].next is None


def read_to_end(
    forum: Forum, thread: Thread, cursor: str | None, known: Known, *, look_back: bool = False
) -> Stretch:
    """A complete read: from a page that begins with a known post, to the end of the thread."""
    start = forum.page(thread, cursor)
    earlier: list[Page] = []
    if look_back or not known(start.posts[0].id):
        for page in follow(forum, thread, start, lambda page: page.previous):
            earlier.insert(0, page)
            if known(page.posts[0].id):
                break
    return Stretch((*earlier, start, *follow(forum, thread, start, lambda page: page.next)))


def follow(forum: Forum, thread: Thread, page: Page, onward: Callable[[Page], str | None]) -> Iterator[Page]:
    """The pages beyond `page`, in one direction."""
    asked = set()
    while (cursor := onward(page)) is not None:
        if cursor in asked:
            raise Unreadable(f"The pages of {thread.url} lead in a circle.")
        asked.add(cursor)
        page = forum.page(thread, cursor)
        yield page
