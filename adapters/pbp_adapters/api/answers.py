"""What the services' answers share: posts, numbered pages, and what to do with nonsense."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from html import unescape
from typing import Any

from pydantic import TypeAdapter
from pydantic.dataclasses import dataclass

from pbp_adapters.errors import FateUnknown, Unreadable
from pbp_adapters.posts import Page, Post

Json = Any

_POST = TypeAdapter(Post)
_MISSHAPEN = (ArithmeticError, AttributeError, LookupError, OSError, RuntimeError, TypeError, ValueError)


@dataclass(frozen=True, slots=True, kw_only=True)
class NumberedPage:
    """One of a thread's numbered pages. Unlike a `Page`, it is empty if all its posts are hidden.

    It refuses a field of the wrong type.
    """

    posts: tuple[Post, ...]
    number: int = 1
    count: int = 1
    title: str = ""

    def as_page(self, first: int, last: int) -> Page:
        """`first` and `last` are the numbers of the pages that this one stands for."""
        return Page(
            posts=self.posts,
            cursor=str(self.number),
            next=str(last + 1) if last < self.count else None,
            previous=str(first - 1) if first > 1 else None,
            title=self.title,
            page_count=self.count,
        )


def checked_post(**fields: Json) -> Post:
    """Refuses a field of the wrong type. A time may be ISO 8601, or seconds or milliseconds since 1970."""
    return _POST.validate_python(fields)


@contextmanager
def reading() -> Iterator[None]:
    """An answer of the wrong shape is the forum's fault, not a crash."""
    try:
        yield
    except _MISSHAPEN as error:
        raise Unreadable(
            "The forum's answer is not what its API should give. Check its kind and url."
        ) from error


@contextmanager
def storing() -> Iterator[None]:
    """An answer to a post that makes no sense does not prove that nothing was stored."""
    try:
        yield
    except (Unreadable, *_MISSHAPEN) as error:
        raise FateUnknown(
            "The forum's answer made no sense. The post may have arrived all the same."
        ) from error


def quoted(message: object) -> str:
    """A forum's own message, fit for one line of ours."""
    words = " ".join(unescape(re.sub(r"<[^<>]*>", " ", str(message)[:2000])).split())
    return f"“{''.join(filter(str.isprintable, words))[:200]}”"
