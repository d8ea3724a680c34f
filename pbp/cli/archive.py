import re
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from pbp.archive.fetching import ThreadFetcher
from pbp.archive.page import write_page
from pbp.archive.saved_thread import SavedThread
from pbp.cli.flags import Kind
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile
from pbp.config.settings import load_config, unsaved_config
from pbp.errors import OperationError, UsageError
from pbp.games.forums import length_of
from pbp_adapters.api.addresses import split
from pbp_adapters.errors import BadSettings, ForumError, NotAllowed, NotFound


def archive(
    address: Annotated[
        str, typer.Argument(metavar="THREAD_URL", help="The address of any page of the thread.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", metavar="NAME", help="Write NAME.html and NAME.jsonl. NAME may be a folder."
        ),
    ] = None,
    gap: Annotated[
        str | None, typer.Option(metavar="TIME", help="How long to wait between pages, such as 3s.")
    ] = None,
    kind: Kind = None,
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Save a copy of a whole thread.

    It writes a web page to read, and a .jsonl file of data. Run it again to add the new posts.

    Example: pbp archive "https://forum.example/viewtopic.php?t=42" --out keep
    """
    if gap:
        length_of("--gap", gap)
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    loaded = load_config(config) if config != DEFAULT_CONFIG or config.exists() else unsaved_config(config)
    fetcher = ThreadFetcher(address, loaded, kind, gap, console.print)
    saved, html_file = _files(fetcher, out)
    before, is_whole = len(saved.versions), False
    try:
        _fetch(fetcher, saved, console)
        is_whole = True
    except BadSettings:
        raise
    except ForumError as error:
        raise OperationError(f"{error}{_advice(error, fetcher, saved)}") from None
    finally:
        if saved.last:
            write_page(html_file, saved, is_whole=is_whole)
    news = f" ({len(saved.versions) - before:,} new)" if before else ""
    print(f"Saved {_posts(saved)}{news} in {saved.path} and {html_file}")


def _files(fetcher: ThreadFetcher, out: Path | None) -> tuple[SavedThread, Path]:
    if out is None or out.is_dir():
        host = split(fetcher.thread.url)[1].rpartition("@")[2].removeprefix("www.")
        stem = (out or Path()) / re.sub(r"\W+", "-", f"{host} {fetcher.thread.id}")
    else:
        stem = out.with_suffix("") if out.suffix.lower() in (".jsonl", ".html") else out
    saved, html_file = SavedThread(Path(f"{stem}.jsonl")), Path(f"{stem}.html")
    if saved.last and not fetcher.is_thread(saved.last.thread):
        raise UsageError(f"{saved.path} holds another thread. Choose another name with --out.")
    if html_file.exists() and not saved.path.exists():
        raise UsageError(
            f"{html_file} is there without {saved.path}, and would be lost. Choose another name with --out."
        )
    return saved, html_file


def _fetch(fetcher: ThreadFetcher, saved: SavedThread, console: Console) -> None:
    columns = (TextColumn("Saving"), BarColumn(), TextColumn("{task.description}"), TimeRemainingColumn())
    done = max(len({versions[0].page for versions in saved.versions.values()}) - 1, 0)
    warnings: dict[str, None] = {}
    with Progress(*columns, console=console) as progress:
        task = progress.add_task("", total=None, completed=done, visible=False)
        for page in fetcher.pages(saved):
            saved.add(fetcher.thread, page)
            warnings |= dict.fromkeys(page.warnings)
            done += 1
            total = page.page_count and max(page.page_count, done + 1) if page.next else done
            where = f"page {done} of {total}" if total else f"page {done}"
            so_far = f"{where}, {_posts(saved)}"
            progress.update(task, completed=done, total=total, visible=True, description=so_far)
    for warning in warnings:
        console.print(f"Warning: {warning}")


def _posts(saved: SavedThread) -> str:
    return "1 post" if len(saved.versions) == 1 else f"{len(saved.versions):,} posts"


def _advice(error: ForumError, fetcher: ThreadFetcher, saved: SavedThread) -> str:
    if saved.last:
        return f" What is in {saved.path} is safe, and the same command goes on from there."
    if fetcher.is_guest and isinstance(error, NotAllowed | NotFound):
        return " If only members may read it, give the bot a login with `pbp init`, and run this again."
    return ""
