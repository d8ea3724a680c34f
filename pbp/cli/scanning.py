"""The work of `pbp scan`, apart from Typer, which takes longer to import than a page does to read."""

import gc
import json
import os
import re
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pbp.errors import UsageError
from pbp_adapters.detect.saved import KINDS, saved_page
from pbp_adapters.posts import MAX_PAGE_BYTES, Page

if TYPE_CHECKING:
    from pbp_engine.commands.posting import Tag
    from pbp_engine.commands.recognition import Usages

EXCERPT = 200
BOLD, DIM, GREEN = 1, 2, 32


def plain_call(arguments: Sequence[str]) -> bool:
    """Scans, unless the call needs Typer: for help, a rarer option, or to be told what is wrong with it."""
    as_json, words = "--json" in arguments, [word for word in arguments if word != "--json"]
    match words:
        case [source] if not source.startswith("-"):
            print_scan(source, None, None, as_json=as_json)
        case [source, "--kind", kind] | ["--kind", kind, source] if not source.startswith("-"):
            print_scan(source, kind, None, as_json=as_json)
        case _:
            return False
    return True


def print_scan(source: str, kind: str | None, profile: Path | None, *, as_json: bool) -> None:
    gc.disable()  # the process is about to end, and collecting would take a tenth of its time
    if kind and (kind := kind.lower().rstrip("0123456789.")) not in KINDS:
        raise UsageError(f"“{kind}” is no kind of forum. Choose from {', '.join(KINDS)}.")
    own = None
    if profile:
        from pbp.config.profiles import read_profile  # imports pydantic, which is slow

        own = read_profile(profile)
    if re.match(r"\s*<?(?:https?://|www\.)", source, re.IGNORECASE):
        from pbp_adapters.detect.live import live_page

        kind, page = live_page(source, kind, own)
    else:
        kind, page = saved_page(_contents(Path(source)), kind, own)
    posts = [
        {
            "id": post.id,
            "author": post.author,
            "author_id": post.author_id,
            "text": post.text,
            "tags": _tags(post.text),
        }
        for post in page.posts
    ]
    if as_json:
        print(json.dumps({"kind": kind, "next": page.next, "posts": posts}, indent=2))
    else:
        _show(kind, page, posts)


def _tags(text: str) -> list[str]:
    # Loading the rules takes as long as reading the page, and every tag has one of these signs.
    if not re.search(r"[\[［]|^\W*[!/！／]", text, re.MULTILINE):
        return []
    from pbp_engine.commands.recognition import is_live
    from pbp_engine.commands.tags import find_tags
    from pbp_engine.game import SHARED_USAGES

    def answered(tag: "Tag") -> bool:
        if is_live(tag, SHARED_USAGES, lambda _: False):
            return True
        verb = tag.parsed.verb
        if not verb.replace("-", "").isalpha():
            return False
        return any(verb in usages and is_live(tag, usages, lambda _: False) for usages in _usages_by_system())

    return [tag.source for tag in find_tags(text) if answered(tag)]


@cache
def _usages_by_system() -> "list[Usages]":
    """A page does not say which game is played on it, so a verb of any installed system counts."""
    from pbp.games.systems import load_system, system_names
    from pbp_engine.game import rules_for

    return [rules_for(load_system(name, Path()), {}).usages for name in system_names()]


def _contents(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(MAX_PAGE_BYTES + 1)
    except OSError as error:
        raise UsageError(
            f"Cannot read {file}: {error.strerror}. Give a file, or an address with https://."
        ) from None


def _show(kind: str, page: Page, posts: list[dict[str, Any]]) -> None:
    print(_styled(page.title or "A thread", BOLD))
    print(
        f"{kind} · {_count(len(posts), 'post')} · {_count(sum(len(post['tags']) for post in posts), 'tag')}"
    )
    for post in posts:
        who = f"account {post['author_id']}" if post["author_id"] else "no account, so cannot play"
        print(f"\n{_styled(post['author'] or '?', BOLD)}", _styled(f"({who}) · post {post['id']}", DIM))
        text = _printable(post["text"]) or "(no words of its own)"
        print(f"  {text[:EXCERPT]}{'…' * (len(text) > EXCERPT)}")
        for tag in post["tags"]:
            print(" ", _styled(f"→ {tag}", GREEN))
    print(f"\nNext page: {_printable(page.next)}" if page.next else "\nThis is the last page.")


def _styled(text: str, style: int) -> str:
    plain = not sys.stdout.isatty() or os.environ.get("NO_COLOR")
    return _printable(text) if plain else f"\x1b[{style}m{_printable(text)}\x1b[0m"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _printable(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return "".join(filter(str.isprintable, " ".join(text.split())))
