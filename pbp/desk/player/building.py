"""A player builds a command, sees what it would do, and copies it or sends it sealed."""

from dataclasses import dataclass

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from pbp.desk.commands import Typed, preview, send
from pbp.desk.context import Context, Submitting, Viewing
from pbp.desk.forms import Field, Seen, WholeForm, texts_in
from pbp.desk.game_view import GameView
from pbp.desk.player.usages import Part, command_from, parts_of
from pbp.desk.rendering import redirect
from pbp.errors import UsageError
from pbp_engine.commands.tags import find_tags
from pbp_engine.game import OwnCharacter, OwnView
from pbp_engine.kit import Verb
from pbp_engine.values.wording import as_typed

ROLLS_IN_THE_THREAD = (
    "That would roll dice now, so post it in the thread. For a roll that only you and the GM see, "
    "put “secret” before it."
)
# The page adds `as`, sheets have their own form, and only a GM rolls for others.
_NOT_BUILT = ("as NAME ", "import [", "join NAME ", "join [", "set NAME ", "roll all ", "roll NAME… ")

router = APIRouter()


@dataclass(frozen=True)
class Builder:
    characters: list[OwnCharacter]
    actor: OwnCharacter | None
    own_usages: list[str]  # the system's
    shared_usages: list[str]
    verb: Verb
    usage: str
    parts: list[Part]

    @classmethod
    def of(cls, game: GameView, seat: int, usage: str, character: str) -> "Builder":
        """A usage or character that it does not know gives way to the first that it does."""
        view, rules = game.engine.own_view(seat), game.rules
        verbs = {
            each: verb
            for verb in rules.verbs.values()
            for each in verb.usages
            if not verb.gm and _is_offered(each, view)
        }
        own = [each for verb in rules.own_verbs for each in verb.usages if each in verbs]
        shared = sorted(
            set(verbs) - set(own), key=lambda each: (each.split()[0] not in ("act", "roll"), each)
        )
        usage = usage if usage in verbs else (own or shared)[0]
        named = (each for each in view.characters if each.sheet.name == character)
        actor = next(named, view.characters[0] if view.characters else None)
        suggestions = {**view.suggestions, **(actor.suggestions if actor else {})}
        if f"{verbs[usage].name} NAME clear" in verbs:  # then it is no character's, but a macro's or the like
            del suggestions["NAME"]
        parts = parts_of(usage, suggestions)
        return cls(view.characters, actor, own, shared, verbs[usage], usage, parts)

    @property
    def takes_a_label(self) -> bool:
        return self.verb.name == "roll" or "#" in self.usage

    def command(self, given: list[str], label: str) -> str:
        actor = f"as {as_typed(self.actor.sheet.name)} " if self.actor and self.characters[1:] else ""
        return actor + command_from(self.usage, self.parts, given) + f" # {label}" * bool(label)


def _is_offered(usage: str, view: OwnView) -> bool:
    lacks_cards = any(word in usage.split() and not view.suggestions[word] for word in ("DECK", "CARD"))
    return not (lacks_cards or usage.startswith(_NOT_BUILT))


@router.get("/play-command/{name:path}")
def choose(context: Viewing, name: str, usage: str = "", character: str = "") -> HTMLResponse:
    game, seat = context.played_game(name)
    return _page(context, game, seat.number, Builder.of(game, seat.number, usage, character))


@router.post("/play-command/{name:path}")
def build(
    context: Submitting,
    name: str,
    form: WholeForm,
    usage: Field = "",
    character: Field = "",
    label: Field = "",
    text: Field = "",
) -> HTMLResponse:
    """From the fields of a usage, or as `text`. By POST, so that no address holds a secret action."""
    game, seat = context.played_game(name)
    builder = Builder.of(game, seat.number, usage, character)
    given = [" ".join(texts_in(form, f"part{place}")) for place in range(len(builder.parts))]
    command = _bare(text) if text.strip() else builder.command(given, " ".join(label.split()))
    return _page(context, game, seat.number, builder, command, given=given, label=label)


@router.post("/play-sealed/{name:path}")
def send_sealed(context: Submitting, name: str, text: Field = "", seen: Seen = None) -> Response:
    game, seat = context.played_game(name)
    command = _bare(text)
    typed = Typed(command, private=True, seen=seen)
    try:
        if preview(game, seat.number, typed).draws:
            raise UsageError(ROLLS_IN_THE_THREAD)
        send(context, name, seat.number, typed)
    except UsageError as mistake:
        builder = Builder.of(game, seat.number, "", "")
        return _page(context, game, seat.number, builder, command, refusal=str(mistake))
    return redirect("play", name)


def _bare(text: str) -> str:
    """On one line, and without its `!` or brackets."""
    line = " ".join(text.split())
    match find_tags(line):
        case [tag] if tag.source == line:
            return tag.wording
    return line


def _ways_to_post(game: GameView, command: str) -> list[str]:
    """Those that this game would read as the same command."""
    ways = dict.fromkeys((game.rules.spell(command), f"[[{command}]]"))
    return [way for way in ways if [tag.command for tag in find_tags(way, game.rules.forms)] == [command]]


def _page(
    context: Context,
    game: GameView,
    seat: int,
    builder: Builder,
    command: str = "",
    *,
    given: list[str] | None = None,
    label: str = "",
    refusal: str = "",
) -> HTMLResponse:
    previews = [preview(game, seat, Typed(command, private=private)) for private in (False, True) if command]
    return context.page(
        "player/building",
        refusal,
        game=game,
        builder=builder,
        given=given or [""] * len(builder.parts),
        label=label,
        command=command,
        ways=_ways_to_post(game, command),
        previews=previews,
        rolls_in_the_thread=ROLLS_IN_THE_THREAD,
    )
