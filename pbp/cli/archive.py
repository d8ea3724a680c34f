import re
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from pbp.archive.book import write_book
from pbp.archive.fetching import Source
from pbp.archive.lines import Lines
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile
from pbp.config.settings import empty_config, load_config
from pbp.errors import OperationError, UsageError
from pbp.games.forums import length_of
from pbp_adapters.api.addresses import split
from pbp_adapters.errors import BadSettings, ForumError, NotAllowed, NotFound


def archive(
    address: Annotated[str, typer.Argument(metavar="THREAD_URL", help="Of any of its pages.")],
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="NAME", help="Write NAME.jsonl and NAME.html, or into a folder."),
    ] = None,
    gap: Annotated[str | None, typer.Option(metavar="TIME", help="Between requests, if not 1s.")] = None,
    kind: Annotated[str | None, typer.Option(help="The forum's engine, if it is not recognised.")] = None,
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Save a whole thread, as JSON Lines and as one HTML file. Run again, it adds what is new."""
    if gap:
        length_of("--gap", gap)
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    loaded = load_config(config) if config != DEFAULT_CONFIG or config.exists() else empty_config(config)
    source = Source(address, loaded, kind, gap, console.print)
    saved, book = _files(source, out)
    before, is_whole = len(saved.versions), False
    try:
        _fetch(source, saved, console)
        is_whole = True
    except BadSettings:
        raise
    except ForumError as error:
        raise OperationError(f"{error}{_advice(error, source, saved)}") from None
    finally:
        if saved.last:
            write_book(book, saved, is_whole=is_whole)
    news = f" ({len(saved.versions) - before:,} new)" if before else ""
    print(f"Saved {_posts(saved)}{news} in {saved.path} and {book}")


def _files(source: Source, out: Path | None) -> tuple[Lines, Path]:
    if out is None or out.is_dir():
        host = split(source.thread.url)[1].rpartition("@")[2].removeprefix("www.")
        stem = (out or Path()) / re.sub(r"\W+", "-", f"{host} {source.thread.id}")
    else:
        stem = out.with_suffix("") if out.suffix.lower() in (".jsonl", ".html") else out
    saved, book = Lines(Path(f"{stem}.jsonl")), Path(f"{stem}.html")
    if saved.last and not source.is_thread(saved.last.thread):
        raise UsageError(f"{saved.path} holds another thread. Choose another name with --out.")
    if book.exists() and not saved.path.exists():
        raise UsageError(
            f"{book} is there without {saved.path}, and would be lost. Choose another name with --out."
        )
    return saved, book


def _fetch(source: Source, saved: Lines, console: Console) -> None:
    columns = (TextColumn("Saving"), BarColumn(), TextColumn("{task.description}"), TimeRemainingColumn())
    done = max(len({versions[0].page for versions in saved.versions.values()}) - 1, 0)
    with Progress(*columns, console=console) as progress:
        task = progress.add_task("", total=None, completed=done, visible=False)
        for page in source.pages(saved):
            saved.add(source.thread, page)
            done += 1
            total = page.page_count and max(page.page_count, done + 1) if page.next else done
            where = f"page {done} of {total}" if total else f"page {done}"
            progress.update(
                task, completed=done, total=total, visible=True, description=f"{where}, {_posts(saved)}"
            )


def _posts(saved: Lines) -> str:
    return "1 post" if len(saved.versions) == 1 else f"{len(saved.versions):,} posts"


def _advice(error: ForumError, source: Source, saved: Lines) -> str:
    if saved.last:
        return f" What is in {saved.path} is safe, and the same command goes on from there."
    if source.is_guest and isinstance(error, NotAllowed | NotFound):
        return " If only members may read it, give the bot a login with `pbp init`, and run this again."
    return ""
