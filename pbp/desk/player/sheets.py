"""A player makes or changes a character, by a form or from a file. Either way it is a command of theirs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fastapi import APIRouter, HTTPException, Response, UploadFile
from fastapi.responses import HTMLResponse

from pbp.desk.commands import Typed, preview, send
from pbp.desk.context import Context, Submitting, Viewing
from pbp.desk.forms import Field, Seen, WholeForm, pair, quoted, read_sheet, texts_in
from pbp.desk.game_view import GameView
from pbp.desk.rendering import redirect
from pbp.errors import UsageError
from pbp.games.preview import Preview
from pbp_engine.commands.tags import find_tags
from pbp_engine.game import OwnCharacter
from pbp_engine.kit import Blank, SheetForm

Given = Mapping[str, Sequence[str]]  # by the key of a blank

router = APIRouter()


@dataclass(frozen=True)
class Filling:
    """One of the system's forms, for a new character or for one to change."""

    number: int
    form: SheetForm
    character: OwnCharacter | None

    @classmethod
    def of(cls, game: GameView, seat: int, number: int, name: str) -> "Filling":
        forms, own = game.rules.system.sheet_forms(), game.engine.own_view(seat).characters
        character = next((each for each in own if each.sheet.name == name), None)
        if (name and not character) or number not in range(len(forms)):
            raise HTTPException(404, "You play no such character." if name else None)
        return cls(number, forms[number], character)

    def now(self, blank: Blank) -> list[str]:
        """What the sheet has there."""
        value = self.character.sheet.values.get(blank.key, "") if self.character else ""
        if isinstance(value, list):
            return list(map(str, value))
        return _items([str(value)], blank)

    def command(self, name: str, given: Given, others: str) -> str:
        pairs = [
            pair(blank.key, ",".join(items))
            for blank in self.form.blanks
            if self._is_news(blank, items := _items(given[blank.key], blank))
        ]
        if not self.character:
            return _one_line(self.form.command, quoted(name), *pairs, others)
        if not pairs and not others.strip():
            raise UsageError("Nothing in the form is different from the sheet.")
        change = _one_line("set", quoted(self.character.sheet.name), *pairs, others)
        return change if self.character.is_open else f"propose {change}"

    def _is_news(self, blank: Blank, items: list[str]) -> bool:
        """A list is shown filled in, and any other blank empty."""
        return set(items) != set(self.now(blank)) if blank.several else bool(items)


def _one_line(*texts: str) -> str:
    return " ".join(" ".join(texts).split())


def _items(texts: Sequence[str], blank: Blank) -> list[str]:
    items = (item for text in texts for item in (text.split(",") if blank.several else [text]))
    return list(filter(None, map(_one_line, items)))


@router.get("/play-sheet/{name:path}")
def blank_form(context: Viewing, name: str, form: int = 0, character: str = "") -> HTMLResponse:
    game, seat = context.played_game(name)
    filling = Filling.of(game, seat.number, form, character)
    given = {blank.key: filling.now(blank) if blank.several else [] for blank in filling.form.blanks}
    return _form_page(context, game, seat.number, filling, given)


@router.post("/play-sheet/{name:path}")
def fill_in(
    context: Submitting,
    name: str,
    fields: WholeForm,
    form: int = 0,
    character: Field = "",
    called: Field = "",
    others: Field = "",
    play: Field = "",
    seen: Seen = None,
) -> Response:
    """Without `play`, it is only previewed."""
    game, seat = context.played_game(name)
    filling = Filling.of(game, seat.number, form, character)
    given = {blank.key: texts_in(fields, f"value.{blank.key}") for blank in filling.form.blanks}
    command, outlook, refusal = "", None, ""
    try:
        command = filling.command(called, given, others)
        typed = Typed(command, seen=seen, button=True)
        if play:
            send(context, name, seat.number, typed)
            return redirect("play", name)
        outlook = preview(game, seat.number, typed)
    except UsageError as mistake:
        refusal = str(mistake)
    return _form_page(context, game, seat.number, filling, given, called, others, command, outlook, refusal)


def _form_page(
    context: Context,
    game: GameView,
    seat: int,
    filling: Filling,
    given: Given,
    called: str = "",
    others: str = "",
    command: str = "",
    outlook: Preview | None = None,
    refusal: str = "",
) -> HTMLResponse:
    filled = {"given": given, "called": called, "others": others, "command": command, "preview": outlook}
    own = game.engine.own_view(seat)
    return context.page("player/sheet", refusal, game=game, own=own, filling=filling, **filled)


@router.post("/play-import/{name:path}")
def read_file(
    context: Submitting, name: str, file: UploadFile | None = None, pasted: Field = ""
) -> HTMLResponse:
    game, seat = _game_that_imports(context, name)
    try:
        found = read_sheet(file, pasted)
    except UsageError as mistake:
        return _import_page(context, game, "", refusal=str(mistake), pasted=pasted)
    return _import_preview(context, game, seat, found.post, found.notes)


@router.post("/play-imported/{name:path}")
def send_import(
    context: Submitting, name: str, text: Field = "", play: Field = "", seen: Seen = None
) -> Response:
    """The player may have corrected the command. Without `play`, it is only previewed."""
    game, seat = _game_that_imports(context, name)
    if not play:
        return _import_preview(context, game, seat, text)
    try:
        send(context, name, seat, _only_an_import(text, seen))
    except UsageError as mistake:
        return _import_page(context, game, text, refusal=str(mistake))
    return redirect("play", name)


def _game_that_imports(context: Context, name: str) -> tuple[GameView, int]:
    game, seat = context.played_game(name)
    if not game.imports_sheets:
        raise HTTPException(404, "This game’s system imports no sheets.")
    return game, seat.number


def _only_an_import(text: str, seen: int | None = None) -> Typed:
    if [tag.parsed.verb for tag in find_tags(text)] not in (["join"], ["import"]) or text.lstrip()[0] != "!":
        raise UsageError("This form takes one command, which begins with !join or !import.")
    return Typed(text, seen=seen)


def _import_preview(
    context: Context, game: GameView, seat: int, text: str, notes: Sequence[str] = ()
) -> HTMLResponse:
    try:
        outlook = preview(game, seat, _only_an_import(text))
    except UsageError as mistake:
        return _import_page(context, game, text, refusal=str(mistake), notes=notes)
    return _import_page(context, game, text, preview=outlook, notes=notes)


def _import_page(
    context: Context, game: GameView, text: str, refusal: str = "", **shown: object
) -> HTMLResponse:
    values = {"pasted": "", "notes": (), "preview": None}
    return context.page("player/import", refusal, game=game, text=text, **values | shown)
