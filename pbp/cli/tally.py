"""`pbp tally`: the votes in any thread."""

import gc
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

import typer

from pbp.cli.flags import Json, Kind
from pbp.cli.progress import progress_bar
from pbp.cli.sources import files_in, forum_kind, is_address, reading_files
from pbp.errors import UsageError
from pbp.render.blocks import printable
from pbp.tally.bounds import Bound, read_since
from pbp.tally.counting import folded, mafia_tally, quest_tally
from pbp.tally.showing import as_json, as_post
from pbp.verify.progress import Progress
from pbp.verify.transcripts import guest_at, read_files, read_thread
from pbp_adapters.posts import Post
from pbp_engine.values.wording import counted

METHODS = ("plan", "block", "line", "ranked")
_POST = 'Give a link to it, its id, or its number as "#12".'


@dataclass
class _Read:
    kind: str
    posts: list[Post] = field(default_factory=list)
    breaks: set[int] = field(default_factory=set)  # before each of these indexes, posts may be lacking
    starter: str | None = None  # of the thread, if its first page was read


def tally(
    sources: Annotated[
        list[str], typer.Argument(metavar="URL_OR_FILES", help="A thread's address, or its saved pages.")
    ],
    start: Annotated[
        str | None, typer.Option("--from", metavar="POST", help=f"The first post to count. {_POST}")
    ] = None,
    end: Annotated[
        str | None, typer.Option("--to", metavar="POST", help=f"The last post to count. {_POST}")
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="|".join(METHODS), help="How to count a quest. The default is plan.")
    ] = None,
    players: Annotated[
        str | None, typer.Option(metavar="A,B", help="Count Mafia votes. Name all the living players.")
    ] = None,
    author: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The quest's author, if someone else started the thread."),
    ] = None,
    kind: Kind = None,
    in_json: Json = False,
) -> None:
    """Count the votes of a quest or a Mafia game in any thread.

    It needs no account, and prints a post for you to paste.

    Example: pbp tally "https://forum.example/threads/12/" --from "#40"
    """
    gc.disable()  # nearly all that is read is kept to the end
    method, names = _method(by, players), _names(players)
    first, last = start and Bound("--from", start), end and Bound("--to", end)
    with progress_bar() as progress:
        read = _read(sources, forum_kind(kind), first or None, last or None, progress)
        numbered = min(read.breaks, default=len(read.posts))
        low = first.index_in(read.posts, numbered=numbered) if first else 0
        high = last.index_in(read.posts, numbered=numbered) if last else len(read.posts) - 1
        if low > high:
            raise UsageError("The post after --from comes later than the one after --to.")
        posts, author = read.posts[low : high + 1], read.starter if author is None else author or None
        progress(f"Counting {counted(len(posts), 'post')}", 0, None)
        result = mafia_tally(posts, names) if names else quest_tally(posts, method, author)
    warnings = [*_gaps(read, range(low + bool(first), high + 2 - bool(last))), *result.warnings]
    if not (names or author):
        warnings.append("Everyone’s [X] lines count. If the author suggests choices, add --author NAME.")
    names_seen = (read.starter or "", *(post.author for post in read.posts))
    if author and folded(author) not in {folded(name) for name in names_seen}:
        warnings.append(f"--author: nobody called {author} has posted here.")
    text = as_post(result, read.kind)
    more = {"author": None if names else author, "post": text, "warnings": warnings}
    print(json.dumps(as_json(result) | more, indent=2) if in_json else text)
    print(f"Read {counted(len(read.posts), 'post')}, and counted {len(result.posts)}.", file=sys.stderr)
    for warning in warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def _method(by: str | None, players: str | None) -> str:
    if by and players:
        raise UsageError("--by is for quests, and --players for Mafia. Give only one of them.")
    if (method := (by or "plan").lower()) not in METHODS:
        raise UsageError(f"--by: “{by}” is no way to count. Choose from {', '.join(METHODS)}.")
    return method


def _names(players: str | None) -> list[str]:
    names = (name.strip(' "“”').removeprefix("@") for name in (players or "").split(","))
    distinct = list({name.casefold(): name for name in names if name}.values())
    if players is not None and len(distinct) < 2:
        raise UsageError('--players: give all who are alive, with commas, as in --players "Ann,Bo B,Cy".')
    return distinct


def _read(
    sources: Sequence[str], kind: str | None, first: Bound | None, last: Bound | None, progress: Progress
) -> _Read:
    if not any(map(is_address, sources)):
        return _from_files(sources, kind, progress)
    if len(sources) > 1:
        raise UsageError("Give one address, and all the thread's pages are read. Or give only saved pages.")
    forum, thread = guest_at(sources[0], kind)
    if not first or first.is_number or (last and last.is_number):
        posts = read_thread(forum, thread, progress).posts
        return _Read(forum.settings.kind, posts, starter=posts[0].author)
    opening, pages = read_since(forum, thread, first, lambda done: progress("Reading back", done, None))
    return _Read(
        forum.settings.kind, pages.posts, set() if pages.from_start else {0}, opening.posts[0].author
    )


def _from_files(sources: Sequence[str], kind: str | None, progress: Progress) -> _Read:
    """Pages of several threads, as where a quest has moved on, are counted from the oldest."""
    with reading_files():
        threads = read_files(files_in(sources), kind, progress)
    threads.sort(key=lambda thread: (len(thread.posts[0].id), thread.posts[0].id))
    read = _Read(threads[0].site, starter=None if 0 in threads[0].breaks else threads[0].posts[0].author)
    for thread in threads:
        read.breaks |= {len(read.posts) + index for index in thread.breaks}
        read.posts += thread.posts
    return read


def _gaps(read: _Read, within: range) -> list[str]:
    posts, gaps = read.posts, sorted(index for index in read.breaks if index in within)
    places = [
        f"after post {posts[index - 1].id}" if index else f"before post {posts[0].id}" for index in gaps
    ]
    more = f", and in {counted(len(places) - 3, 'more place')}" * (len(places) > 3)
    return [f"Posts are missing {', '.join(places[:3])}{more}, so votes may be too."] * bool(places)
