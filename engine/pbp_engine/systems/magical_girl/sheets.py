"""What may be typed on a sheet, and how it is laid out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbp_engine.kit import (
    Block,
    Character,
    Misread,
    Piece,
    Refused,
    Resource,
    Scene,
    Strong,
    Typed,
    Value,
    Values,
    echo,
    grid,
    joined,
    listed,
    nearest,
    write,
)
from pbp_engine.systems.common import written
from pbp_engine.systems.magical_girl import attacks, characters, defence, tentacles, wounds
from pbp_engine.systems.magical_girl.pools import pool

EXAMPLE = "join Aya str=6 vit=8 mag=10 agi=7 luk=5"
_CHOICES: dict[str, Sequence[str]] = {
    "school": tuple(characters.SCHOOLS),
    "powers": characters.POWERS,
    "perks": characters.PERKS,
    "weapons": tuple(characters.WEAPON_STATS),
}
_MOST_CHOICES = {"school": 1, "weapons": 2}
_POINTS = {"hp": (characters.most_hp, "long"), "mana": (characters.most_mana, "short")}
_SLIPS = {"luck": "luk", "power": "powers", "perk": "perks", "weapon": "weapons"}
_FOLLOWING = ("conscious", "negation", "ensnared", "dead", "duplicate_of")
_OWN = (*characters.STATS, *_CHOICES, *_POINTS, "pocket", "costume", "shield", "killing_blows", *_FOLLOWING)


def make(scene: Scene, girl: Character, values: Values) -> None:
    write(girl, dict.fromkeys(characters.STATS, 1))
    for key, (most, refill) in _POINTS.items():
        girl[key] = Resource(most(girl), most(girl), refill)
    girl["pocket"], girl["costume"] = "", True
    _fill(girl, values)


def change(scene: Scene, girl: Character, values: Values) -> None:
    _fill(girl, values)
    if not girl["hp"]:
        wounds.collapse(scene, girl)
    elif "hp" in values and girl.unable == characters.DEAD:
        girl.retire(None)


def _fill(girl: Character, typed: Values) -> None:
    values = {_SLIPS.get(key, key): _checked(_SLIPS.get(key, key), value) for key, value in typed.items()}
    points = {key: values.pop(key) for key in _POINTS if key in values}
    before = {key: most(girl) for key, (most, _) in _POINTS.items()}
    write(girl, values)
    for key, (most, _) in _POINTS.items():
        if (old := girl.resource(key)) and "duplicate_of" not in girl:
            girl[key] = _grown(old, most(girl) - before[key])
    for key, value in points.items():
        too_big = type(value) is int and (old := girl.resource(key)) and value > old.most
        write(girl, {key: Resource(value, value) if type(value) is int and too_big else value})
    if not characters.has(girl, "killing-blow"):
        del girl["killing_blows"]
    elif not girl.resource("killing_blows"):
        blows = characters.KILLING_BLOWS.of(girl)
        girl["killing_blows"] = Resource(blows, blows, "tale")


def _grown(points: Resource, change: int) -> Resource:
    """A new stat keeps what was lost, and neither fells her nor wakes her."""
    now = max(1, points.now + change) if points.now else 0
    return replace(points, most=max(1, points.most + change)).at(now)


def _checked(key: str, value: Value | None) -> Value | None:
    if key in _FOLLOWING:
        raise Misread(f"{key} follows from the rest of the sheet, and is not set.")
    if key in characters.STATS and not (type(value) is int and 1 <= value <= characters.HIGHEST_STAT):
        raise Misread(f"{key} is a whole number from 1 to {characters.HIGHEST_STAT}.")
    counter = isinstance(value, Resource) or (type(value) is int and value >= 0)
    if key in (*_POINTS, "shield", "killing_blows") and not counter:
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


def check_counter(verb: str, girl: Character, key: str) -> None:
    if key in _OWN and verb == "give":
        raise Refused(f"{key} cannot be handed over.")
    if key in _OWN and key not in ("mana", "shield", "killing_blows"):
        way = "damage NAME N" if verb == "spend" else "heal NAME N"
        raise Refused(f"A GM changes {key} with ", Typed(way if key == "hp" else f"set NAME {key}=N"), ".")


def lay_out(girl: Character) -> Iterator[Block]:
    yield joined(
        (
            *((f"{name} ", Strong(written(girl, key))) for key, name in (("hp", "HP"), ("mana", "Mana"))),
            f"regains {characters.mana_regained(girl)} a round",
            f"negation {characters.negation(girl)}",
            "" if girl["costume"] else "no costume",
        )
    )
    yield grid(
        ("Stat", "Dice"), ((f"{stat.upper()} {girl[stat]}", _dice(girl, stat)) for stat in characters.STATS)
    )
    gifts = (f"{key.capitalize()}: {girl.text(key).replace(',', ', ')}" for key in _CHOICES if key in girl)
    if line := joined(gifts):
        yield line
    if defence.STANCE.get(girl) and not defence.STANCE.is_secret(girl):
        yield ("Defends with ", defence.tell_stance(girl))
    blows = [f"killing blows {written(girl, 'killing_blows')}"] if "killing_blows" in girl else []
    others = [f"{key} {written(girl, key)}" for key in girl.sheet if key not in _OWN]
    if line := joined((*_passing(girl), *blows, *others)):
        yield line


def _dice(girl: Character, stat: str) -> str:
    dice = pool(girl, stat, unaided=True)
    return f"{dice}, for {characters.taxed(girl, dice.mana)} mana" if dice.mana else str(dice)


def _passing(girl: Character) -> list[str]:
    stage, cripples = tentacles.stage_of(girl), attacks.TO_BE_CRIPPLED.get(girl) or ()
    return [
        f"pocket {girl.text('pocket')}" if characters.pocket_of(girl) else "",
        f"shield {girl['shield']}" if girl["shield"] else "",
        f"ensnared, stage {stage}" if stage else "",
        f"duplicate of {girl.text('duplicate_of')}" if "duplicate_of" in girl else "",
        *(f"{stat.upper()} crippled next round" for stat in cripples),
    ]


def tracker(girl: Character) -> Piece:
    return joined((f"HP {written(girl, 'hp')}", f"mana {written(girl, 'mana')}", *_passing(girl)))
