"""From a thread's address and a few answers to the tables of a config."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pbp.config.addresses import forum_with, implied_url, likely_kind
from pbp.config.settings import Config
from pbp.errors import OperationError, UsageError
from pbp.games import names
from pbp.games.forums import adapters, known_kind, open_as_guest, open_forum, thread_id
from pbp.games.systems import load_rules, load_system, system_names
from pbp.setup import drafting
from pbp.setup.logins import ask_login
from pbp.setup.questions import ask
from pbp.setup.writing import Tables
from pbp.store.private import Memory
from pbp_adapters.api.addresses import split
from pbp_adapters.detect.live import Site, site_of
from pbp_adapters.errors import BadSettings, ForumError, Unreachable
from pbp_adapters.posts import Page
from pbp_adapters.web.addresses import whole_address

_OWN_ROLLER = """
Tell your players to type !roll 1d20 on a line of its own. A forum with its own dice, such as MafiaScum or
Giant in the Playground, takes [roll] or [dice] for itself, and the bot never sees that tag."""
_OTHER_BOT = """
Another dice bot in the server, such as Avrae, may answer !r and !roll too, with other dice. If there is one,
set tags = ["[["] in the game's options, and tell your players to type [[1d20]]."""


@dataclass(frozen=True, kw_only=True)
class Flags:
    """Answers from the command line, whose questions are not asked."""

    address: str | None
    forum: Mapping[str, Any]  # keys of its table
    gms: Sequence[str]
    game: str | None
    system: str | None
    deadline: str | None
    timezone: str | None


def interview(config: Config, flags: Flags) -> tuple[str, Tables]:
    """The new game's name, and the tables to add to `config`."""
    address = ask("The address of the game's thread", flags.address).strip()
    if config.games and not address:
        raise UsageError(f"To add a game to {config.path}, give its thread's address: pbp init THREAD_URL")
    tables: Tables = {}
    if forum := forum_with(address, config.forums):
        print(f"That is on the forum {forum}, which {config.path} has already.")
        if flags.forum.keys() - {"kind", "url"}:
            print("Its login and settings stay as they are there.")
        table = config.forums[forum]
        address = drafting.thread_url(table, config.folder, address)
        _refuse_second_game(config, forum, address)
    else:
        table, address = _new_forum(config, address, flags.forum)
        forum = names.unused(drafting.forum_name(table), config.forums)
        tables["forums", forum] = table
    page = _first_page(config, forum, table, address)
    name, gms = _name_and_gms(config, page, flags)
    system, options = _rules(config.folder, flags)
    tables |= drafting.game_tables(name, forum=forum, thread=address, system=system, gms=gms, options=options)
    if table["kind"] != "practice":
        print(_OTHER_BOT if table["kind"] == "discord" else _OWN_ROLLER)
    return name, tables


def _new_forum(config: Config, address: str, given: Mapping[str, Any]) -> tuple[dict[str, Any], str]:
    kind = _kind(given["kind"]) if given.get("kind") else ""
    if kind == "practice":
        table = {**given, "kind": kind}
        return table, drafting.thread_url(table, config.folder, address or "practice")
    site = _recognised(address, kind, given) if address else None
    if not site:
        site = _asked_about(address and whole_address(address), kind, given)
    table = {"kind": "", "url": site.url, **given} | {"kind": site.kind}
    if site.kind == "custom" and "profile" not in table:
        table["profile"] = ask("The file with that engine's profile (see docs/profiles.md)")
    address = site.thread
    if address and all(table.values()):
        address = drafting.thread_url(table, config.folder, address)
    return table | ask_login(site.kind, table), address


def _recognised(address: str, kind: str, given: Mapping[str, Any]) -> Site | None:
    if kind == "custom" or (kind and "url" in given):
        return None
    try:
        site = site_of(address, kind or None)
    except BadSettings:
        raise
    except ForumError as error:
        if isinstance(error, Unreachable) and not kind:
            raise OperationError(
                f"{error} To write the config all the same, name the engine with --kind."
            ) from None
        print(f"pbp cannot tell what this forum is. {error}")
        return None
    print(f"This is a {site.kind} forum, at {site.url}")
    return site


def _asked_about(address: str, kind: str, given: Mapping[str, Any]) -> Site:
    if not kind:
        print(f"A page's footer often names the engine. pbp knows: {', '.join(sorted(adapters()))}.")
        kind = ask("The forum's engine", default=likely_kind(address), accept=_kind)
    if not (url := given.get("url") or implied_url(kind, address)):
        scheme, host, _ = split(address)
        url = ask("The forum's own address", default=host and f"{scheme}://{host}", accept=whole_address)
    return Site(kind, url, address)


def _kind(answer: str) -> str:
    try:
        return known_kind(answer)
    except UsageError as mistake:
        raise UsageError(_sentence(mistake)) from None


def _refuse_second_game(config: Config, forum: str, address: str) -> None:
    adapter = open_as_guest(config.forums[forum], config.folder)
    wanted = adapter.thread(address).id
    for name, game in config.games.items():
        if game.forum == forum and wanted in (thread_id(adapter, other) for other in game.addresses):
            raise UsageError(f"{config.path} has that thread already, in the game {name}.")


def _first_page(config: Config, forum: str, table: Mapping[str, Any], address: str) -> Page | None:
    """Only for suggestions, so the bot logs in only if it must, and no trouble is fatal."""
    if not address or table["kind"] in ("", "practice"):
        return None
    try:
        try:
            if page := drafting.guests_page(table, config.folder, address):
                return page
        except Unreachable:
            raise
        except ForumError as error:
            print(f"Guests cannot read this thread. {error}")
        if "" in table.values():
            return None
        member = open_forum(table, config.folder, dict(Memory(config.memory_file(forum))))
        return member.page(member.thread(address))
    except (ForumError, UsageError) as error:
        print(f"The bot cannot read the thread yet. {_sentence(error)}")
        return None


def _name_and_gms(config: Config, page: Page | None, flags: Flags) -> tuple[str, list[str]]:
    if page and page.title:
        print(f"The thread is “{drafting.without_controls(page.title)}”.")
    gms = list(flags.gms) or [ask("The GM's name on the forum", default=drafting.starter_of(page))]

    def unused(name: str) -> str:
        if name in config.games:
            raise UsageError(f"{config.path} has a game called {name} already. Choose another name.")
        return name

    suggestion = names.unused(names.game_name(page.title if page else ""), config.games)
    name = ask("A short name for the game", flags.game or None, default=suggestion, accept=unused)
    return name, list(filter(None, gms))


def _rules(folder: Path, flags: Flags) -> tuple[str, dict[str, str]]:
    def installed(name: str) -> str:
        load_system(name, folder)
        return name

    if not flags.system:
        print(f"The rules are one of: {', '.join(system_names())}. With freeform, any game can be played.")
    system = ask("The rules", flags.system or None, default=drafting.SYSTEM, accept=installed)

    def option(key: str, question: str, given: str | None, default: str) -> str:
        def allowed(value: str) -> str:
            load_rules(system, folder, {key: value})
            return value

        return ask(question, given or None, default=default, accept=allowed)

    return system, {
        "deadline": option(
            "deadline", "Time for a turn (or: mon,thu 20:00)", flags.deadline, drafting.DEADLINE
        ),
        "timezone": option("timezone", "The table's time zone", flags.timezone, drafting.local_zone()),
    }


def _sentence(error: Exception) -> str:
    return str(error)[:1].upper() + str(error)[1:]
