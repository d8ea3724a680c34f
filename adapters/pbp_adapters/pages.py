"""Walking a thread's pages."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from pbp_adapters.errors import Unreadable
from pbp_adapters.forum import Forum
from pbp_adapters.posts import Page, Post, Thread

PAGES_BEHIND_A_SHIFT = 5
REPEATS = 3  # of known posts in a row: a page of hidden posts shows those of the page before it


@dataclass(frozen=True)
class PageRange:
    """Neighbouring pages, read one after the other."""

    pages: tuple[Page, ...]
    turned_page: bool = False  # new posts may lie across a boundary

    @property
    def posts(self) -> list[Post]:
        return list({post.id: post for page in self.pages for post in page.posts}.values())

    @property
    def from_start(self) -> bool:
        return self.pages[0].previous is None

    @property
    def to_end(self) -> bool:
        return self.pages[-1].next is None

    def filled_from(self, other: "PageRange") -> "PageRange":
        """With the posts that another read has found before any of these, each in its place."""
        before: dict[str, list[Post]] = {post.id: [] for post in self.posts}
        gap: list[Post] = []
        for post in other.posts:
            if post.id in before:
                before[post.id], gap = gap, []
            else:
                gap.append(post)
        filled = (
            replace(page, posts=tuple(each for post in page.posts for each in (*before[post.id], post)))
            for page in self.pages
        )
        return replace(self, pages=tuple(filled))


def read_to_end(
    forum: Forum,
    thread: Thread,
    cursor: str | None,
    known: Callable[[str], bool],
    *,
    look_back: bool = False,
    began_with: str | None = None,
) -> PageRange:
    """A complete read: from a page that begins with a known post, to the end of the thread."""
    start = forum.page(thread, cursor)
    # If the page has shifted, a post before it has been deleted or approved.
    shifted = began_with not in (None, start.posts[0].id) or not known(start.posts[0].id)
    at_least = PAGES_BEHIND_A_SHIFT if shifted else int(look_back)
    earlier: list[Page] = []
    for page in follow(forum.page, thread, start, lambda page: page.previous) if at_least else ():
        earlier.insert(0, page)
        if len(earlier) >= at_least and known(page.posts[0].id):
            break
    later = tuple(later_pages(forum.page, thread, start))
    return PageRange((*earlier, start, *later), turned_page=bool(later or (earlier and shifted)))


def later_pages(read: Callable[[Thread, str], Page], thread: Thread, page: Page) -> Iterator[Page]:
    """The pages after `page`. The last has no `next`, even where the forum links on to it for ever."""
    newest, repeats = page, 0
    seen, asked = {post.id for post in page.posts}, set()
    while page.next is not None:
        is_counted = page.next.isdecimal() and int(page.next) <= (page.page_count or 0)
        if page.next in asked or (repeats > REPEATS and not is_counted):
            if newest.previous is None and (newest.page_count or 0) > 1:
                raise Unreadable(f"{thread.url} has further pages, but the forum serves only the first.")
            yield replace(newest, next=None)
            return
        asked.add(page.next)
        page = read(thread, page.next)
        ids = {post.id for post in page.posts}
        repeats = repeats + 1 if ids <= seen else 0
        seen |= ids
        if not repeats or page.next is None:
            yield (newest := page)


def follow(
    read: Callable[[Thread, str], Page], thread: Thread, page: Page, onward: Callable[[Page], str | None]
) -> Iterator[Page]:
    """The pages beyond `page`, in the direction of the cursor that `onward` picks."""
    asked = set()
    while (cursor := onward(page)) is not None:
        if cursor in asked:
            raise Unreadable(f"The pages of {thread.url} lead in a circle.")
        asked.add(cursor)
        page = read(thread, cursor)
        yield page
