"""A cat's sheet: what may be typed on it, and how it is shown."""

from collections.abc import Iterator, Mapping, Sequence

from pbp_engine.kit import (
    Block,
    Character,
    Misread,
    Option,
    Piece,
    Resource,
    Scene,
    SheetForm,
    Strong,
    System,
    Typed,
    Value,
    Values,
    counted,
    echo,
    joined,
    write,
)
from pbp_engine.systems.catthulhu.offers import offers_line
from pbp_engine.systems.catthulhu.sessions import first_treats
from pbp_engine.systems.common import is_whole, other_values, signed, value_text

SCRATCH_BLANKS = Option("scratches", 3, least=1, most=20)
LIVES = 9
NEVER_FAILS = 5  # with this modifier, two 1s make 7
TRACKS = ("treats", "scratches", "injured", "lives", "progress")
GONE = "fondly remembered"


class CatSheets(System):
    def make_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        character["treats"] = first_treats(character)
        character["scratches"] = Resource(0, SCRATCH_BLANKS.of(character))
        character["injured"] = False
        character["lives"] = Resource(1 if character.npc else LIVES, LIVES)
        character["progress"] = 0
        self.change_sheet(scene, character, values)

    def change_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        write(character, {key: _checked(scene, character, key, value) for key, value in values.items()})
        if not character["lives"]:
            character.retire(GONE)
        elif character.unable == GONE:
            character.retire(None)

    def beyond_the_book(self, scene: Scene, character: Character, values: Values) -> Iterator[str]:
        if "treats" in values and character["treats"] > 1:
            yield f"{character['treats']} Treats (one a session)"
        if "progress" in values and character["progress"]:
            yield f"Progress {character['progress']} (none at first)"
        for key, modifier in cattributes(character).items():
            if key in values and modifier >= NEVER_FAILS:
                yield f"{key.capitalize()} {signed(modifier)} (no roll of it can fail)"

    def check_counter(self, verb: str, character: Character, key: str) -> None:
        if verb == "give" and key == "treats":
            help_ = Typed("treat for NAME")
            raise Misread(
                "A cat cannot give a Treat away. To spend one on a friend’s roll, type ", help_, "."
            )
        if verb != "gain" and key != "treats" and key in (*TRACKS, *cattributes(character)):
            raise Misread(f"{key.capitalize()} cannot be spent or handed over. See ", Typed("help"), ".")

    def uses(self, character: Character, key: str) -> bool:
        return key in (*TRACKS, "hp")

    def sheet_forms(self) -> Sequence[SheetForm]:
        return [SheetForm(others="grace=2 claws=1 wits=-1", title="A new cat")]

    def suggestions(self, character: Character) -> Mapping[str, Sequence[str]]:
        return {"CATTRIBUTE": list(cattributes(character))}

    def sheet(self, character: Character) -> Iterator[Block]:
        if modifiers := cattributes(character):
            yield joined((f"{key.capitalize()} ", Strong(signed(value))) for key, value in modifiers.items())
        yield joined((self.tracker(character), "" if character.npc else f"Progress {character['progress']}"))
        if others := other_values(character, (*TRACKS, *modifiers, "hp")):
            yield joined(others)
        if offers := offers_line(character):
            yield offers

    def tracker(self, character: Character) -> Piece:
        treats, lives, has_hp = character["treats"], character["lives"], "hp" in character
        cells = (
            f"hp {value_text(character, 'hp')}" if has_hp else "",
            counted(treats, "Treat") if treats or not character.npc else "",
            f"Scratches {value_text(character, 'scratches')}" if character["scratches"] or not has_hp else "",
            Strong("Injured") if character["injured"] else "",
            counted(lives, "life", "lives") if lives > 1 or not character.npc else "",
        )
        return joined(cells)

    def touched(self, character: Character) -> Piece:
        treats, lives = character["treats"], character["lives"]
        cells = (
            f"hp {value_text(character, 'hp')}" if character.is_low("hp") else "",
            counted(treats, "Treat") if treats != (0 if character.npc else 1) else "",
            f"Scratches {value_text(character, 'scratches')}" if character["scratches"] else "",
            Strong("Injured") if character["injured"] else "",
            counted(lives, "life", "lives") if lives < LIVES and not character.npc else "",
        )
        return joined(cells)

    def health_left(self, character: Character) -> tuple[int, int] | None:
        """Without hp, it goes down in three steps: scratched, Injured, and out."""
        if "hp" in character:
            return super().health_left(character)
        return 0 if character.unable else 1 if character["injured"] else 2 if character["scratches"] else 3, 3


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
    if not is_whole(value):
        raise Misread(f"{key}= takes a whole number, 0 or more.")
    return value


def cattributes(cat: Character) -> dict[str, int]:
    """Every plain number that the rules have no other use for."""
    values = cat.sheet.items()
    return {key: value for key, value in values if type(value) is int and key not in (*TRACKS, "hp")}


def treats_left(cat: Character) -> Piece:
    return cat.veil(f" ({cat['treats'] or 'none'} left)")


def scratches_marked(cat: Character) -> Piece:
    return cat.veil(f" ({value_text(cat, 'scratches')})")
