"""`pbp scan`: what the bot sees on a page."""

import json
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from pbp.errors import Mistake
from pbp_adapters.posts import MAX_PAGE_BYTES, Page
from pbp_adapters.web.recognise import KINDS, saved_page
from pbp_engine.commands.live import live_tags

EXCERPT = 200


def scan(
    source: Annotated[
        str, typer.Argument(metavar="FILE_OR_URL", help="A saved page, or a thread's address.")
    ],
    kind: Annotated[str | None, typer.Option(help="The forum's engine, if it is not recognised.")] = None,
    profile: Annotated[Path | None, typer.Option(help="A profile of your own, to try it out.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show the posts, authors and tags that the bot sees on one page of a thread."""
    if kind and (kind := kind.lower().rstrip("0123456789.")) not in KINDS:
        raise Mistake(f"“{kind}” is no kind of forum. Choose from {', '.join(KINDS)}.")
    if re.match(r"\s*<?(?:https?://|www\.)", source, re.IGNORECASE):
        from pbp_adapters.web.locate import live_page

        kind, page = live_page(source, kind, profile)
    else:
        kind, page = saved_page(_contents(Path(source)), kind, profile)
    posts = [
        {
            "id": post.id,
            "author": post.author,
            "author_id": post.author_id,
            "text": post.text,
            "tags": [tag.source for tag in live_tags(post.text)],
        }
        for post in page.posts
    ]
    if as_json:
        print(json.dumps({"kind": kind, "next": page.next, "posts": posts}, indent=2))
    else:
        _show(kind, page, posts)


def _contents(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(MAX_PAGE_BYTES + 1)
    except OSError as error:
        raise Mistake(
            f"Cannot read {file}: {error.strerror}. Give a file, or an address with https://."
        ) from None


def _show(kind: str, page: Page, posts: list[dict[str, Any]]) -> None:
    typer.secho(_printable(page.title) or "A thread", bold=True)
    tags = sum(len(post["tags"]) for post in posts)
    typer.echo(f"{kind} · {_count(len(posts), 'post')} · {_count(tags, 'tag')}")
    for post in posts:
        who = f"account {post['author_id']}" if post["author_id"] else "no account, so cannot play"
        author = typer.style(_printable(post["author"]) or "?", bold=True)
        typer.echo(f"\n{author} {typer.style(_printable(f'({who}) · post ' + post['id']), dim=True)}")
        text = _printable(post["text"])
        typer.echo(f"  {text[:EXCERPT]}{'…' * (len(text) > EXCERPT)}" if text else "  (no words of its own)")
        for tag in post["tags"]:
            typer.secho(f"  → {_printable(tag)}", fg="green")
    typer.echo(f"\nNext page: {_printable(page.next)}" if page.next else "\nThis is the last page.")


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _printable(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return "".join(filter(str.isprintable, " ".join(text.split())))
