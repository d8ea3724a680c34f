"""A scene's dice: reading them, rolling them and showing them. `Scene` has these as its methods."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pbp_engine import dice
from pbp_engine.commands.command import split_label
from pbp_engine.core.character import Character
from pbp_engine.core.draft import Draft
from pbp_engine.core.round_log import LONGEST_SUBJECT
from pbp_engine.dice.result import report
from pbp_engine.values.audience import GMS_ONLY
from pbp_engine.values.events import EventKind
from pbp_engine.values.report import Aside, Strong
from pbp_engine.values.sheet import show_value
from pbp_engine.values.text import shortened
from pbp_engine.values.wording import Misread, Piece, Refused, joined, without_arrows

if TYPE_CHECKING:
    from pbp_engine.core.scene import Scene


def values(scene: Scene, character: Character) -> Mapping[str, int | str]:
    """What `@name` means in this character's dice. Dice are shown, so secret values are left out."""
    facts, seen = character.facts, character.seen_by(scene.readers).facts
    values = {k: int(v) if isinstance(v, int) else v for k, v in seen.items() if isinstance(v, int | str)}
    for key in {key for effect in character.effects for key in effect.keys}:
        values[key] = character.with_effects(key, values.get(key, 0))
    return {key: value for key, value in values.items() if facts.get(key) == seen.get(key)}


def parse(scene: Scene, text: str, by: Character | None = None) -> tuple[dice.Roll, ...]:
    """What a player typed as dice, in the game's dialect, with `@name` from the sheet."""
    if not _needs_sheet(text):
        return dice.parse(text, scene.table.rules.dialect)
    by = by or scene.me
    try:
        return dice.parse(text, scene.table.rules.dialect, scene.values(by))
    except dice.DiceError as error:
        if by.hidden:
            raise Misread("That is no roll for ", by, ".", by.veil(f" {error}")) from None
        hint = "" if error.suggestion else by.see_sheet
        kept = [key for key in by.sheet if f"@{key}" in text.casefold() and not by.audience(key).public]
        raise Misread(by, f": {error}", hint, by.about(kept, " Use that value in secret.")) from None


def roll(
    scene: Scene,
    what: str | dice.Roll,
    about: Piece = "",
    *,
    by: Character | None = None,
    total: bool = True,
    natural: bool = True,
) -> dice.Result:
    """Roll, and begin a line of the reply with who rolled, `about` and every die.

    A string is read in the standard dialect, whatever the game's; use `parse` for a player's dice.
    With `natural` false, a natural 20 or 1 is not pointed out: the system has its own word for it.
    """
    roll = dice.parse_one(what) if isinstance(what, str) else what
    by = by or scene.draft.character
    label = roll.label or ("" if scene.draft.drew else scene.label)
    head = (by or scene.speaker, without_arrows(about), scene.show_label(label))
    if not by and scene.is_gm and about and isinstance(about, str):
        head = ("", without_arrows(about[0].upper() + about[1:]), head[2])
    scene.before_dice()
    in_secret = by and by.hidden and roll.draws and not GMS_ONLY.includes(scene.readers)
    draft = _secret_draft(scene, by) if in_secret else scene.draft
    result = roll.roll(draft.die)
    if roll.draws:
        effects = by.effects_on(*roll.names) if by else ""
        draft.record(result, (*joined((*head, report(result, total=total, natural=natural))), effects), by)
    else:
        scene.say(*joined((*head, ("no dice, just ", Strong(show_value(result.total))))))
    if in_secret:
        draft.command = f"roll {result.expression}"
        told = (": ", Strong(str(result.total))) if total else ""
        scene.say(*joined((*head, "rolls in secret")), told, Aside(f" (secret {draft.secret_number})"))
    if by:
        scene.draft.rollers.append(by)
    rolled = "rolled" if by and by.hidden else result.expression
    subject = label or (about if isinstance(about, str) else "") or rolled
    scene.progress.subject = shortened(subject, LONGEST_SUBJECT)
    verdict = None if result.success is None else "success" if result.success else "fail"
    scene.result(result.total, verdict)
    return result


def roll_secretly(scene: Scene, what: str, about: str, *, by: Character) -> dice.Result:
    """Roll as a secret that a GM can reveal. Only the GMs are sent the dice and the total."""
    scene.before_dice()
    draft = _secret_draft(scene, by)
    result = dice.parse_one(what).roll(draft.die)
    draft.record(result, joined((by, about, report(result, total=True, natural=False))))
    draft.command = f"roll {result.expression}"
    return result


def draw_secretly(scene: Scene, options: Sequence[str], count: int = 1) -> list[str]:
    """Draw some of the options, none twice, as a secret that a GM can reveal and anyone then check.

    Only the GMs are sent the dice, from which a player could tell what others have drawn before.
    """
    if not 1 <= count <= len(options):
        raise Refused(f"{count} cannot be drawn from {len(options)}.")
    scene.before_dice()
    draft, left = _secret_draft(scene, None), list(options)
    drawn, rolls = [], []
    for _ in range(count):
        choice = dice.pick(left, draft.die)
        draft.record(choice.result, dice.show_choice(choice))
        drawn.append(left.pop(choice.result.total - 1))
        rolls.append(choice.result.expression)
    draft.command = f"roll {'; '.join(rolls)}"
    return drawn


def odds(scene: Scene, text: str) -> None:
    """Add the exact chances of some dice to the reply."""
    from pbp_engine.dice.odds import odds_report  # slow to import

    values = scene.values(scene.me) if _needs_sheet(text) else None
    scene.show(odds_report(text, scene.table.rules.dialect, values))


def _secret_draft(scene: Scene, by: Character | None) -> Draft:
    draft = Draft(
        scene.table,
        EventKind.SECRET,
        seat=scene.seat if scene.is_gm else None,
        cause=scene.draft.cause or scene.draft.number,
        character=by,
        audience=GMS_ONLY,
        announced=True,
    )
    scene.draft.secret_draws.append(draft)
    return draft


def _needs_sheet(dice_text: str) -> bool:
    return "@" in split_label(dice_text)[0]
