"""A mouse's sheet: what may be typed on it, and how it is shown."""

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
    Strong,
    System,
    Typed,
    Value,
    Values,
    Words,
    counted,
    joined,
    show_value,
)
from pbp_engine.systems.common import is_whole, named_value, value_text
from pbp_engine.systems.mouse_guard import equipment, ratings, turns
from pbp_engine.systems.mouse_guard.ratings import ABILITIES, CONDITIONS, MOTIVES, POINTS, TRAIT, skills
from pbp_engine.systems.mouse_guard.teams import team_of
from pbp_engine.systems.mouse_guard.traits import forget_boosts, used_up

FIRST_REWARDS = 1  # of Fate and of Persona, which a new mouse may have unremarked


class MouseSheets(System):
    def make_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        _fill_in(character, values)

    def change_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        _fill_in(character, values)
        forget_boosts(character, set(values))

    def beyond_the_book(self, scene: Scene, character: Character, values: Values) -> Iterator[str]:
        return _oddities(character, values)

    def derived(self, character: Character) -> Mapping[str, bool | int | str]:
        """What a sheet means by leaving a value out, and the disposition in a conflict."""
        blank: dict[str, bool | int] = dict.fromkeys(CONDITIONS, False)
        blank |= {skill + mark: 0 for skill in skills(character) for mark in (".passes", ".fails")}
        values = {key: value for key, value in blank.items() if key not in character}
        if team := team_of(character):
            values["disposition"] = team.disposition
        return values

    def check_counter(self, verb: str, character: Character, key: str) -> None:
        if verb == "give" and not (key == "checks" and turns.in_players_turn(character)):
            raise Refused("Only checks are handed over, in the Players’ Turn: ", Typed("donate NAME"), ".")
        if verb == "spend" and key not in (*POINTS, "resources") and not character.npc:
            way = Typed(f"set {character.typed} {key}=N")
            raise Misread(f"{key.title()} is a rating. It is changed with ", way, ".")

    def uses(self, character: Character, key: str) -> bool:
        is_rule = key in (*ABILITIES, *POINTS, *CONDITIONS) or key.endswith(ratings.MARKS)
        return is_rule or key.startswith(TRAIT) or equipment.is_equipment(key)

    def sheet_forms(self) -> Sequence[SheetForm]:
        numbers = (Blank(key, key.title(), "3") for key in ABILITIES)
        rewards = (Blank(key, key.title(), str(FIRST_REWARDS)) for key in ("fate", "persona"))
        blanks = [*numbers, *rewards, *(Blank(key, key.title()) for key in MOTIVES)]
        return [SheetForm(blanks, others="fighter=4 scout=2 trait.bold=1", title="A new mouse")]

    def suggestions(self, character: Character) -> Mapping[str, Sequence[str]]:
        return {
            "SKILL": [*skills(character), *(key for key in ABILITIES if key in character)],
            "TRAIT": list(ratings.traits(character)),
            "CONDITION": ratings.conditions(character),
            "ACTION": ratings.ACTIONS,
        }

    def sheet(self, character: Character) -> Iterator[Block]:
        return _lines(character)

    def tracker(self, character: Character) -> Piece:
        points = (key for key in ("fate", "persona") if character[key] or not character.npc)
        free = turns.in_players_turn(character) and turns.tests_left(character) > character["checks"]
        held = (f"{key.title()} {character[key]}" for key in points)
        return joined((*held, self.touched(character), "free test" * free), ", ")

    def health_left(self, character: Character) -> tuple[int, int] | None:
        """Its team's disposition, in a conflict."""
        team = team_of(character)
        return (team.disposition, team.start) if team else None

    def touched(self, character: Character) -> Piece:
        cells: tuple[Piece, ...] = (
            f"Nature {value_text(character, 'nature')}" if character.is_low("nature") else "",
            counted(character["checks"], "check") if character["checks"] else "",
            *(Strong(condition.title()) for condition in ratings.conditions(character)),
        )
        return joined(cells, ", ")


def _fill_in(mouse: Character, values: Values) -> None:
    for typed, value in values.items():
        key = _spelled(typed)
        if value is None:
            del mouse[key]
        else:
            mouse[key] = _checked(mouse, key, value)
    for key in POINTS:
        mouse[key] = mouse[key]
    if len(ratings.traits(mouse)) > ratings.MOST_TRAITS:
        raise Misread(f"A mouse has {ratings.MOST_TRAITS} traits at most.")


def _oddities(mouse: Character, values: Values) -> Iterator[str]:
    """What a new mouse would have had to earn, or to have from the GM."""
    for key in (key for key in values if type(values[key]) is int):
        value = mouse[key]
        if key.startswith(TRAIT) and value > 1:
            yield f"{key.removeprefix(TRAIT).title()} {value} (traits begin at 1)"
        elif key in ("fate", "persona") and value > FIRST_REWARDS:
            yield f"{value} {key.title()} (it is earned)"
        elif value and (key == "checks" or key.endswith(ratings.MARKS)):
            yield f"{key} {value} (they are earned)"
        elif key in skills(mouse) and value > ratings.HIGHEST_FOR_A_MOUSE:
            yield f"{key.title()} {value} (over {ratings.HIGHEST_FOR_A_MOUSE})"
    for key in filter(equipment.is_equipment, map(_spelled, values)):
        if key in mouse:
            yield f"the {equipment.name_of(key)}’s qualities (they are the GM’s to set)"


def _spelled(key: str) -> str:
    return key.replace("armor.", equipment.ARMOUR)


def _checked(mouse: Character, key: str, value: Value) -> Value:
    if key in MOTIVES:
        return Words(value if isinstance(value, str) else show_value(value))
    if key in CONDITIONS and not isinstance(value, bool):
        raise Misread(f"A condition is true or false, as in {key}=true.")
    if key in ("trait", "traits") or key.startswith("traits."):
        raise Misread("Give each trait with its level, as in trait.bold=1.")
    if equipment.is_equipment(key):
        ratings.term(equipment.name_of(key))
        equipment.read_qualities(str(value))
        return str(value)
    if key == "nature":
        return _nature(mouse, value)
    if key in ABILITIES:
        return _rating(key, value, ratings.HIGHEST if mouse.npc else ABILITIES[key])
    if key.startswith(TRAIT):
        return _rating(f"the trait {ratings.term(key.removeprefix(TRAIT))}", value, ratings.TOP_LEVEL)
    if (key in POINTS or key.endswith(ratings.MARKS)) and not is_whole(value):
        raise Misread(f"{key} is a whole number, 0 or more.")
    if ratings.could_be_skill(key) and not isinstance(value, str | bool):
        return _rating(f"the skill {ratings.term(key)}", value, ratings.HIGHEST)
    return value


def _rating(what: str, value: Value, most: int) -> int:
    if not is_whole(value, 1, most):
        raise Misread(f"{what.capitalize()} is rated from 1 to {most}.")
    return value


def _nature(mouse: Character, value: Value) -> Resource:
    """It remembers its untaxed rating, so that a GM can see what to restore."""
    most = ratings.HIGHEST if mouse.npc else ABILITIES["nature"]
    if isinstance(value, Resource):
        return Resource(_rating("nature", value.now, most), _rating("nature", value.most, most))
    now, old = _rating("nature", value, most), mouse.resource("nature")
    return Resource(now, max(now, old.most) if old and old.now < old.most else now)


def _lines(mouse: Character) -> Iterator[Block]:
    abilities = [(f"{key.title()} ", Strong(_shown(mouse, key))) for key in ABILITIES if key in mouse]
    known = []
    for skill in skills(mouse):
        begun = mouse[f"{skill}.passes"] or mouse[f"{skill}.fails"]
        progress = Aside(f" ({ratings.progress(mouse, skill)})") if begun else ""
        known.append((named_value(skill.title(), mouse, skill), progress))
    learning = [
        (key.removesuffix(".tries").title(), Aside(f" (tries {mouse[key]}/{mouse['nature']})"))
        for key in mouse.sheet
        if key.endswith(".tries")
    ]
    levels = [
        (
            f"{trait.title()} ",
            Strong(str(level)),
            Aside(" (used)") if used_up(mouse, trait, openly=True) else "",
        )
        for trait, level in ratings.traits(mouse).items()
    ]
    points = [named_value(key.title(), mouse, key) for key in POINTS if mouse[key] or not mouse.npc]
    marks = (key for key in mouse.sheet if key.startswith(TRAIT) or key.endswith(ratings.MARKS))
    carried = [key for key in mouse.sheet if equipment.is_equipment(key)]
    laid_out = {*carried, *ABILITIES, *POINTS, *CONDITIONS, *MOTIVES, *skills(mouse), *marks}
    lines: list[tuple[str, tuple[Piece, ...]]] = [
        ("", joined(abilities)),
        ("Skills: ", joined(known)),
        ("Learning: ", joined(learning)),
        ("Traits: ", joined(levels)),
        ("Carries: ", joined(f"{equipment.name_of(key)} ({mouse.text(key)})" for key in carried)),
        ("", joined(points)),
        ("Conditions: ", joined((Strong(each.title()) for each in ratings.conditions(mouse)), ", ")),
        *((f"{key.title()}: ", (_shown(mouse, key),)) for key in MOTIVES if key in mouse),
        ("", joined(f"{key} {_shown(mouse, key)}" for key in mouse.sheet if key not in laid_out)),
    ]
    return ((title, *line) for title, line in lines if line)


def _shown(mouse: Character, key: str) -> str:
    value = mouse.sheet[key]
    return show_value(value.now if isinstance(value, Resource) and value.now == value.most else value)
