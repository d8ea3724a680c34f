"""What the bot says for itself, rather than for the rules."""

from collections.abc import Sequence

from pbp.bot.play.edits import Slot
from pbp.games.context import GameContext
from pbp_engine.commands.tags import defuse
from pbp_engine.values.events import Event, EventKind, Whisper
from pbp_engine.values.report import Address, Aside, Cite, Line, Person, Quoted, Report, Span, Strong, Typed
from pbp_engine.values.wording import echo

_QUOTED_LENGTH = 80


def opening(campaign: GameContext, *, again: bool) -> Event:
    start = (
        "This game starts afresh here, with new dice." if again else "I am rolling the dice for this game."
    )
    report: Report = (
        (Strong(start), " Earlier posts are not rolled."),
        (
            "To roll, type ",
            Typed("roll 1d20+5 # Sneak"),
            " on a line of its own. For more, ",
            Typed("help"),
            ".",
        ),
        ("A roll is final once I have read it, and its receipt lets anyone check it.",),
        *_terms(campaign),
    )
    return Event(kind=EventKind.OPEN, report=report)


def moved(campaign: GameContext, former: str) -> Event:
    line = (Strong("This game has moved"), " from ", Address("its old thread", former), " to ")
    return Event(
        kind=EventKind.MOVE, report=((*line, Address("a new one", campaign.home.url), "."), *_terms(campaign))
    )


def new_terms(campaign: GameContext) -> Event:
    line = (
        Strong("The GM has changed how this game is set up."),
        f" Its rules are {campaign.rules.system.title}.",
    )
    return Event(kind=EventKind.TERMS, report=(line, *_terms(campaign)))


def _terms(campaign: GameContext) -> list[Line]:
    lines: list[Line] = []
    if campaign.rules.dialect != "standard":
        lines.append((f"Dice are written in the {campaign.rules.dialect} dialect.",))
    if campaign.beacon:
        lines.append(
            ("Dice wait two or three minutes for the public drand beacon, so nobody can foresee them.",)
        )
    if len(campaign.threads) > 1:
        links: list[Span] = ["I read ", Address("the main thread", campaign.home.url)]
        for number, thread in enumerate(list(campaign.threads.values())[1:], 2):
            links += [", ", Address(f"thread {number}", thread.url)]
        if campaign.reply_in:
            links += [" and answer in ", Address("the dice thread", campaign.reply_in.url)]
        lines.append((*links, "."))
    return lines


def edited(seat: int | None, changed: Sequence[Slot]) -> Event:
    lines = tuple(
        (
            *_who(seat),
            "A tag was changed from " if slot.shows else "A tag was removed: ",
            _quoted(slot.played),
            *((" to ", _quoted(slot.shows)) if slot.shows else ()),
            ". ",
            *_stands([slot]),
        )
        for slot in changed
    )
    return Event(kind=EventKind.EDIT, seat=seat, report=lines)


def deleted(seat: int | None, accepted: Sequence[Slot]) -> Event:
    line = (*_who(seat), "A post was deleted. ", *_stands(accepted))
    return Event(kind=EventKind.DELETE, seat=seat, report=(line,) if accepted else ())


def guest(name: str) -> Event:
    line = (Strong(defuse(name) or "A guest"), " · Guests cannot play. Log in, then post it again.")
    return Event(kind=EventKind.GUEST, ok=False, report=(line,))


def fault(seat: int, *, private: bool) -> Event:
    line = (*_who(seat), "I could not play that, through a fault of my own. Nothing has changed: ask the GM.")
    if private:
        return Event(kind=EventKind.LETTER, seat=seat, ok=False, whispers=(Whisper((seat,), (line,)),))
    return Event(kind=EventKind.FAULT, seat=seat, ok=False, report=(line,))


def awaited(request: str) -> Event:
    return Event(
        kind=EventKind.REQUEST, report=((f"The dice for {request} are on their way from the beacon.",),)
    )


def status(summary: Report) -> Report:
    """Else a reader would take it for a summary of the moment at which it stands in the thread."""
    return (*summary, (Aside("This post is kept up to date."),)) if summary else ()


def which_game(names: Sequence[str]) -> Report:
    return (
        (f"You play in several games here: {', '.join(names)}. Nothing was played.",),
        ("Send it again, with the game's name alone on the first line.",),
    )


def _who(seat: int | None) -> Line:
    return (Person(seat), " · ") if seat else ()


def _stands(slots: Sequence[Slot]) -> Line:
    entries = sorted({slot.entry for slot in slots if slot.entry})
    cites = [span for entry in entries for span in (", ", Cite(f"#{entry}", entry))][1:]
    return ("Result ", *cites, " stands.") if len(entries) == 1 else ("Results ", *cites, " stand.")


def _quoted(text: str) -> Quoted:
    return echo(text, _QUOTED_LENGTH + 1)
