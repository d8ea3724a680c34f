"""A cat's sheet."""

from collections.abc import Iterator

from pbp_engine.kit import (
    Block,
    Character,
    Misread,
    Option,
    Piece,
    Resource,
    Scene,
    Strong,
    Value,
    Values,
    counted,
    echo,
    joined,
    show_value,
    write,
)
from pbp_engine.systems.common import written

SCRATCH_BLANKS = Option("scratches", 3, least=1, most=20)
LIVES = 9
TRACKS = ("treats", "scratches", "injured", "lives", "progress")
GONE = "fondly remembered"


def new_cat(cat: Character) -> None:
    write(
        cat,
        {
            "treats": 0,
            "scratches": Resource(0, SCRATCH_BLANKS.of(cat)),
            "injured": False,
            "lives": Resource(1 if cat.npc else LIVES, LIVES),
            "progress": 0,
        },
    )


def fill_in(scene: Scene, cat: Character, values: Values) -> None:
    write(cat, {key: _checked(scene, cat, key, value) for key, value in values.items()})
    if not cat["lives"]:
        cat.retire(GONE)
    elif cat.unable == GONE:
        cat.retire(None)


def _checked(scene: Scene, cat: Character, key: str, value: Value | None) -> Value | None:
    if key in ("adv", "dis", "all"):
        raise Misread(echo(key), " already means something in a roll. Choose another name.")
    if key not in TRACKS:
        return value
    if key == "injured":
        if value not in (True, False):
            raise Misread("injured= takes yes or no.")
        return bool(value)
    track = cat.resource(key)
    if track and isinstance(value, Resource):
        if value.most != track.most:
            scene.require_gm(f"change the length of the {key} track")
        return Resource(value.now, value.most)
    if type(value) is not int or value < 0:
        raise Misread(f"{key}= takes a whole number, 0 or more.")
    return value


def cattributes(cat: Character) -> dict[str, int]:
    """Every plain number that the rules have no other use for."""
    values = cat.sheet.items()
    return {key: value for key, value in values if type(value) is int and key not in (*TRACKS, "hp")}


def treats_left(cat: Character) -> Piece:
    return cat.veil(f" ({cat['treats'] or 'none'} left)")


def marked(cat: Character) -> Piece:
    return cat.veil(f" ({written(cat, 'scratches')} marked)")


def condition(cat: Character) -> tuple[Piece, ...]:
    hp = cat.get("hp")
    return joined(
        (
            "" if hp is None else f"hp {show_value(hp)}",
            counted(cat["treats"], "Treat") if cat["treats"] or not cat.npc else "",
            f"Scratches {written(cat, 'scratches')}" if cat["scratches"] or hp is None else "",
            Strong("Injured") if cat["injured"] else "",
            counted(cat["lives"], "life", "lives") if cat["lives"] > 1 or not cat.npc else "",
        )
    )


def sheet(cat: Character) -> Iterator[Block]:
    modifiers = cattributes(cat)
    if modifiers:
        yield joined(
            (f"{key.capitalize()} ", Strong(f"{value:+}".replace("-", "−")))
            for key, value in modifiers.items()
        )
    yield joined((condition(cat), f"Progress {cat['progress']}" if not cat.npc else ""))
    known = (*TRACKS, *modifiers, "hp")
    if notes := [f"{key} {show_value(value)}" for key, value in cat.sheet.items() if key not in known]:
        yield joined(notes)
