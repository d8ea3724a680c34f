"""The plain poll that every game has: a question, and options to choose from."""

import re
from collections.abc import Sequence

from pbp_engine import dice
from pbp_engine.commands.command import Command
from pbp_engine.core import Args, Scene, Table, Verb, verb
from pbp_engine.features.votes import box
from pbp_engine.features.votes.counts import NEGATIONS
from pbp_engine.features.votes.posting import decide_poll, post_count, read_poll_deadline, start_poll_clock
from pbp_engine.features.votes.voting import current_count, electorate, voting_of, yet_to_vote
from pbp_engine.values.report import Person, Strong, Typed
from pbp_engine.values.text import clean, harmless, slip_for
from pbp_engine.values.wording import Misread, Piece, Refused, listed, quote

MOST_OPTIONS = 20
_LONGEST_QUESTION = 200
_QUESTION = re.compile(r'"([^"]*)"(?= *[^ ,])|(.*?\?)(?= *[^ ,"?])|(.*?\?)(?= +")|([^,]*?): ')


def _has_options(table: Table, seat: int, command: Command) -> bool:
    return "," in command.arguments or command.inner.verb == "close"


@verb(
    "poll QUESTION A, B, C",
    "poll close",
    kind="table",
    gm=True,
    example="poll Which way? left, right, back",
    in_use=_has_options,
)
def poll(scene: Scene, args: Args) -> None:
    """Put a question to the players.
    It closes when all have voted, or at the game’s usual deadline. For another, add deadline=12h.
    A die settles a tie.
    """
    deadline, text = args.option("deadline"), args.rest()
    current = box.current_poll(scene.table)
    if current and not voting_of(scene.table, current).gm_closes:
        raise Refused("The game’s own vote is running. A poll must wait until that has ended.")
    if text.casefold().rstrip(".!") in ("close", "end", "stop"):
        decide_poll(scene)
        return
    if current:
        raise Refused("A poll is open already. First type ", Typed("poll close"), ".")
    title, options = _question_and_options(args, text)
    box.open_poll(scene, title, options=options)
    scene.say(Strong("Poll"), (" ", quote(title, scene.seat)) if title else "")
    scene.show((f"{place}. ", quote(option, scene.seat)) for place, option in enumerate(options, 1))
    voters = listed(Person(seat, call=True) for seat in yet_to_vote(scene.table, current_count(scene.table)))
    scene.say((voters, ": type ") if voters else "Type ", Typed("vote CHOICE"), ".")
    start_poll_clock(scene, read_poll_deadline(scene, deadline))


def _question_and_options(args: Args, text: str) -> tuple[str, tuple[str, ...]]:
    found = _QUESTION.match(clean(text))
    title = next(filter(None, found.groups()), "") if found else ""
    rest = clean(text)[found.end() if found else 0 :]
    if "," not in rest:
        rest = rest.replace(" or ", ", ")
    if "," not in rest:
        raise args.misread("That needs two options or more, with commas between them.")
    options = dice.split_options(re.sub(r", or (?=[^,]*$)", ", ", rest.rstrip("?.")))
    if len(options) > MOST_OPTIONS:
        raise Misread(f"A poll has {MOST_OPTIONS} options at most.")
    if len({option.casefold() for option in options}) < len(options):
        raise Misread("Two of those options are the same.")
    return harmless(title, _LONGEST_QUESTION), options


def _has_had_a_poll(table: Table, seat: int, command: Command) -> bool:
    return box.latest_poll(table) is not None


@verb("vote CHOICE", kind="chore", example="vote left", in_prose=True, in_use=_has_had_a_poll)
def vote(scene: Scene, args: Args) -> None:
    """Vote in the poll, by an option’s words or its number. Vote again to change your mind."""
    table = scene.table
    poll, voter = box.require_poll(table), _voter(scene)
    options = box.question_of(table, poll).options
    typed = args.rest(label=False) or args.label
    if not (option := option_meant(typed, options)):
        offered: Piece = listed((quote(option, poll.by) for option in options), "or")
        raise Refused("That is not one of the options. Vote for ", offered or "another", ".")
    box.cast_ballot(scene, voter, option)
    if electorate(table) and not yet_to_vote(table, current_count(table)):
        scene.say("Everyone has voted.")
        decide_poll(scene)


def redirect(scene: Scene, command: Command) -> tuple[Verb, Command] | None:
    """Where a system has a `vote` of its own, a vote for an option of a plain poll is still that poll's."""
    poll = box.current_poll(scene.table) if command.verb == "vote" else None
    options = box.question_of(scene.table, poll).options if poll else ()
    return (vote, command) if options and option_meant(command.arguments, options) else None


def _voter(scene: Scene) -> int:
    """An account has one vote, however many characters it plays. A GM may cast it with `as`."""
    actor = scene.progress.actor
    seat, seats = actor.seat if actor else scene.seat, electorate(scene.table)
    if seat is None or (seat in scene.table.gms and seat not in seats):
        raise Refused("The players vote. To end the poll, type ", Typed("poll close"), ".")
    if seats and seat not in seats:
        raise Refused("Only those who have a character in play can vote.")
    return seat


def option_meant(typed: str, options: Sequence[str]) -> str | None:
    """The only one that fits: by its words, its number, some of its words, its beginning or a slip."""
    by_words = {" ".join(_words(option)) or option: option for option in options}
    words = _words(typed)
    whole = " ".join(words)
    fits = (
        [option for option in options if option.casefold() == clean(typed).casefold()],
        [option for key, option in by_words.items() if key in (whole, whole.removeprefix("for "))],
        # Among `2 days, 3 days`, a 2 could be either.
        [
            each
            for n, each in enumerate(options, 1)
            if words and (whole == str(n) or {*words} <= {*_words(each)})
        ],
        [option for key, option in by_words.items() if whole and key.startswith(whole)],
        [by_words[meant]] if (meant := slip_for(whole, by_words)) else [],
    )
    best = next(filter(None, fits), [])
    if len(best) != 1:
        return None
    is_number = whole == str(options.index(best[0]) + 1)
    return best[0] if is_number or _keeps_the_sense(words, _words(best[0])) else None


def _keeps_the_sense(typed: Sequence[str], option: Sequence[str]) -> bool:
    """`attack` is no vote for `don't attack`, nor `40 gold` a slip for `30 gold`."""
    numbers = {word for word in typed if any(map(str.isdecimal, word))}
    return numbers <= {*option} and NEGATIONS.isdisjoint(typed) == NEGATIONS.isdisjoint(option)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", clean(text).casefold())


@verb("unvote", kind="chore", in_prose=True, in_use=_has_had_a_poll)
def unvote(scene: Scene, args: Args) -> None:
    """Take back your vote."""
    args.rest()  # people name what they had voted for
    box.require_poll(scene.table)
    box.cast_ballot(scene, _voter(scene))


@verb("tally", kind="question", in_use=_has_had_a_poll)
def tally(scene: Scene, args: Args) -> None:
    """Show how the votes stand."""
    post_count(scene)
