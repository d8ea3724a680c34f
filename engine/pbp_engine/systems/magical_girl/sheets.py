"""What may be typed on a sheet, and how it is laid out."""

from collections.abc import Iterator, Mapping, Sequence

from pbp_engine.kit import (
    Aside,
    Blank,
    Block,
    Character,
    Misread,
    Piece,
    Refused,
    Resource,
    Scene,
    SheetForm,
    System,
    Typed,
    Value,
    Values,
    echo,
    joined,
    listed,
    nearest,
    write,
)
from pbp_engine.systems.common import is_whole, named_value, other_values, resized, value_text
from pbp_engine.systems.magical_girl import attacks, characters, defence, spells, tentacles, wounds
from pbp_engine.systems.magical_girl.mana import cost_of_magic
from pbp_engine.systems.magical_girl.pools import pool

_CHOICES: dict[str, Sequence[str]] = {
    "school": tuple(characters.SCHOOLS),
    "powers": characters.POWERS,
    "perks": characters.PERKS,
    "weapons": tuple(characters.WEAPON_STATS),
}
_MOST_CHOICES = {"school": 1, "weapons": 2}
_POINTS = {"hp": (characters.most_hp, "long"), "mana": (characters.most_mana, "short")}
_OTHER_NAMES = {"power": "powers", "perk": "perks", "weapon": "weapons"}
_DERIVED = ("conscious", "negation", "ensnared", "dead", "duplicate_of")
_OWN = (*characters.STATS, *_CHOICES, *_POINTS, "pocket", "costume", "shield", "killing_blows", *_DERIVED)


class MagicalGirlSheets(System):
    def make_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        write(character, dict.fromkeys(characters.STATS, 1))
        for key, (most, refill) in _POINTS.items():
            character[key] = Resource(most(character), most(character), refill)
        character["pocket"], character["costume"] = "", True
        _fill_in(character, values)

    def change_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        _fill_in(character, values)
        if not character["hp"]:
            wounds.collapse(scene, character)
        elif "hp" in values and character.unable == characters.DEAD:
            character.retire(None)

    def beyond_the_book(self, scene: Scene, character: Character, values: Values) -> Iterator[str]:
        return _oddities(character, values)

    def derived(self, character: Character) -> Mapping[str, bool | int | str]:
        return {
            "conscious": characters.is_conscious(character),
            "dead": character.unable == characters.DEAD,
            "negation": characters.negation(character),
            "shield": character["shield"],
            "ensnared": tentacles.stage_of(character),
        }

    def check_counter(self, verb: str, character: Character, key: str) -> None:
        if key in _OWN and verb == "give":
            raise Refused(f"{key} cannot be handed over.")
        if key in _OWN and key not in ("mana", "shield", "killing_blows"):
            way = "damage NAME N" if verb == "spend" else "heal NAME N"
            command = Typed(way if key == "hp" else f"set NAME {key}=N")
            raise Refused(f"A GM changes {key} with ", command, ".")

    def uses(self, character: Character, key: str) -> bool:
        return key in _OWN

    def sheet_forms(self) -> Sequence[SheetForm]:
        stats = (Blank(key, name.title(), "6") for name, key in characters.FULL_NAMES.items())
        gifts = (
            Blank(key, key.title(), choices=each, several=key != "school") for key, each in _CHOICES.items()
        )
        return [SheetForm([*stats, *gifts], others="age=14", title="A new magical girl")]

    def suggestions(self, character: Character) -> Mapping[str, Sequence[str]]:
        return {"STAT": characters.STATS}

    def sheet(self, character: Character) -> Iterator[Block]:
        points = named_value("HP", character, "hp"), named_value("Mana", character, "mana")
        regains, negation = characters.mana_regained(character), characters.negation(character)
        costume = "" if character["costume"] else "no costume"
        yield joined((*points, f"regains {regains} a round", f"negation {negation}", costume))
        stats = (
            (named_value(stat.upper(), character, stat), _dice(character, stat)) for stat in characters.STATS
        )
        yield joined(stats)
        chosen = {key: characters.listed_under(character, key) for key in _CHOICES if key in character}
        if chosen:
            yield joined(f"{key.capitalize()}: {', '.join(names)}" for key, names in chosen.items())
        if (stance := defence.STANCE.get(character)) and not defence.STANCE.is_secret(character):
            yield ("Defends with ", defence.tell_stance(character, stance))
        blows = f"killing blows {value_text(character, 'killing_blows')}" * ("killing_blows" in character)
        if line := joined((*_conditions(character), blows, *other_values(character, _OWN))):
            yield line

    def tracker(self, character: Character) -> Piece:
        points = f"HP {value_text(character, 'hp')}", f"mana {value_text(character, 'mana')}"
        return joined((*points, *_conditions(character)), ", ")

    def touched(self, character: Character) -> Piece:
        names = {"hp": "HP", "mana": "mana"}
        short = filter(character.is_low, names)
        return joined(
            (*(f"{names[key]} {value_text(character, key)}" for key in short), *_conditions(character)), ", "
        )


def _key_meant(key: str, typed: Values) -> str:
    """`magic=8` is her MAG, but `magic=stars` is a note."""
    stat = characters.stat_called(key)
    return stat if is_whole(typed[key]) and stat not in typed else _OTHER_NAMES.get(key, key)


def _fill_in(girl: Character, typed: Values) -> None:
    renamed = ((_key_meant(key, typed), value) for key, value in typed.items())
    values = {key: _checked(key, value) for key, value in renamed}
    points = {key: values.pop(key) for key in _POINTS if key in values}
    before = {key: most(girl) for key, (most, _) in _POINTS.items()}
    write(girl, values)
    for key, (most, _) in _POINTS.items():
        if (old := girl.resource(key)) and "duplicate_of" not in girl:
            girl[key] = resized(old, most(girl) - before[key], keeps_zero=True)
    for key, value in points.items():
        old = girl.resource(key)
        write(girl, {key: Resource(value, value) if old and is_whole(value, old.most + 1) else value})
    if not characters.has(girl, "killing-blow"):
        del girl["killing_blows"]
    elif not girl.resource("killing_blows"):
        blows = characters.KILLING_BLOWS.of(girl)
        girl["killing_blows"] = Resource(blows, blows, "tale")


def _oddities(girl: Character, values: Values) -> Iterator[str]:
    """Of the values just written, those that the book would not give her."""
    limits = {"hp": characters.most_hp(girl), "mana": characters.most_mana(girl)}
    limits["killing_blows"] = characters.KILLING_BLOWS.of(girl)
    for key, limit in limits.items():
        if key in values and (points := girl.resource(key)) and points.most > limit:
            yield f"{key} {points.most} (the book gives {limit})"
    for key in ("pocket", "shield"):
        if key in values and girl.get(key):
            yield f"a {key} of {girl.text(key)} (it comes from a roll)"


def _checked(key: str, value: Value | None) -> Value | None:
    if key in _DERIVED:
        raise Misread(f"{key} follows from the rest of the sheet, and is not set.")
    if key in characters.STATS and not is_whole(value, 1, characters.HIGHEST_STAT):
        raise Misread(f"{key} is a whole number from 1 to {characters.HIGHEST_STAT}.")
    if key in (*_POINTS, "shield", "killing_blows") and not (isinstance(value, Resource) or is_whole(value)):
        raise Misread(f"{key} is a whole number, 0 or more.")
    if key == "costume" and not isinstance(value, bool):
        raise Misread("costume= takes yes or no.")
    if key == "pocket":
        if value is not None and not characters.read_set(str(value)):
            raise Misread("A pocket holds a set from 1x1 to 4x6, as in pocket=2x3.")
        return str(characters.read_set(str(value)) or "")
    return _chosen(key, str(value)) if key in _CHOICES and value is not None else value


def _chosen(key: str, typed: str) -> str:
    names = ["-".join(name.replace("_", " ").split()) for name in typed.casefold().split(",") if name.strip()]
    for name in names:
        if name not in _CHOICES[key]:
            near = nearest(name, _CHOICES[key])
            hint = f"Did you mean {near}?" if near else ("It takes ", listed(_CHOICES[key], "or"), ".")
            raise Misread(f"{key}= does not know ", echo(name), ". ", hint)
    if len(names) > _MOST_CHOICES.get(key, len(names)):
        raise Misread(f"{key}= takes {_MOST_CHOICES[key]} at most.")
    return ",".join(names if key == "weapons" else dict.fromkeys(names))


def _dice(girl: Character, stat: str) -> Aside:
    dice = pool(girl, stat, unaided=True)
    return Aside(f" ({dice}, {cost_of_magic(girl, dice.mana)} mana)" if dice.mana else f" ({dice})")


def _conditions(girl: Character) -> list[str]:
    stage, cripples = tentacles.stage_of(girl), attacks.TO_BE_CRIPPLED.get(girl) or ()
    return [
        f"pocket {girl.text('pocket')}" if characters.pocket_of(girl) else "",
        f"shield {girl['shield']}" if girl["shield"] else "",
        f"ensnared, stage {stage}" if stage else "",
        f"duplicate of {girl.text('duplicate_of')}" if "duplicate_of" in girl else "",
        *(f"{stat.upper()} crippled next round" for stat in cripples),
        *(f"{effect.name} next round" for effect in spells.NEXT_ROUND.get(girl) or ()),
    ]
