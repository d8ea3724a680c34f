"""A Paladin's Oaths, and the Honour that they give."""

from pbp_engine.kit import (
    Args,
    Character,
    Refused,
    Scene,
    Slot,
    Strong,
    Typed,
    quote,
    safe_words,
    verb,
)
from pbp_engine.systems.common import letters
from pbp_engine.systems.white_branch.abilities import public_words
from pbp_engine.systems.white_branch.attributes import require_class

MOST_OATHS = 3

JUST_MADE = Slot("just-made", bool, lasts="round")  # a new Paladin swears even in combat
KEPT = Slot("oaths", tuple[bool, ...])  # whether each is unbroken
_WORDING = tuple(Slot(f"oath-{number}", str, words=True) for number in range(1, MOST_OATHS + 1))


def honour_of(character: Character) -> int:
    return sum(KEPT.get(character) or ()) if character.text("class") == "paladin" else 0


def oaths_of(paladin: Character) -> list[tuple[str, bool]]:
    wordings = (public_words(slot, paladin) or "…" for slot in _WORDING)
    return list(zip(wordings, KEPT.get(paladin) or (), strict=False))


@verb("oath TEXT", "oath break N", "oath change N TEXT", "oath mend N", example="oath Never tell a lie")
def oath(scene: Scene, args: Args) -> None:
    """A Paladin swears up to three Oaths, outside combat. Each that is unbroken is a point of Honour.
    Each point adds half the Physical Keep to Physical rolls. A broken Oath may be changed, and stays broken
    until the GM mends it, after penance or a heroic deed: as NAME oath mend N.
    """
    what = args.take("break", "change", "mend")
    if what == "mend":
        scene.require_gm("mend an Oath, after penance or a heroic deed")
    paladin = require_class(scene.me, "paladin", "Oaths are")
    if what is None:
        _swear(scene, paladin, args.text("the Oath’s words"))
    else:
        number, oaths = args.number(most=MOST_OATHS), oaths_of(paladin)
        if number > len(oaths):
            raise Refused(paladin, f" has no Oath {number}.", paladin.see_sheet)
        if what == "change":
            _change(scene, paladin, number, args.text("the new Oath’s words"))
        else:
            _break_or_mend(scene, paladin, number, mending=what == "mend")
    scene.add(paladin.veil(" Honour ", Strong(str(honour_of(paladin))), "."))


def _store_wording(paladin: Character, number: int, words: str) -> None:
    if _letters_of(words) in (_letters_of(slot.get(paladin) or "") for slot in _WORDING):
        raise Refused(paladin, " has sworn that already, and each Oath must be different.")
    _WORDING[number - 1].set(paladin, safe_words(words))


def _letters_of(words: str) -> str:
    return letters(words) or words


def _swear(scene: Scene, paladin: Character, words: str) -> None:
    kept = KEPT.get(paladin) or ()
    if scene.table.in_combat and not JUST_MADE.get(paladin):
        raise Refused("No Oath can be sworn in the midst of combat. Swear it when the fight is over.")
    if len(kept) >= MOST_OATHS:
        change = Typed("oath change N TEXT")
        raise Refused(f"A Paladin has {MOST_OATHS} Oaths at most. A broken one can be changed: ", change, ".")
    _store_wording(paladin, len(kept) + 1, words)
    KEPT.set(paladin, (*kept, True))
    scene.say(paladin, f" swears Oath {len(kept) + 1}: ", quote(words), ".")
    scene.note(paladin, "swore an Oath")


def _change(scene: Scene, paladin: Character, number: int, words: str) -> None:
    if oaths_of(paladin)[number - 1][1]:
        raise Refused(f"Only a broken Oath can be changed, and Oath {number} still holds.")
    _store_wording(paladin, number, words)
    scene.say(paladin, f" changes Oath {number} to ", quote(words), ". It is broken until the GM mends it.")


def _break_or_mend(scene: Scene, paladin: Character, number: int, *, mending: bool) -> None:
    words, holds = oaths_of(paladin)[number - 1]
    if holds == mending:
        why = "is not broken" if mending else "is broken already, and costs no more Honour"
        raise Refused(f"Oath {number} {why}.")
    kept = KEPT.get(paladin) or ()
    KEPT.set(paladin, (*kept[: number - 1], mending, *kept[number:]))
    scene.say(paladin, f" {'mends' if mending else 'breaks'} Oath {number}: ", quote(words), ".")
    scene.note(paladin, f"{'mended' if mending else 'broke'} an Oath")
