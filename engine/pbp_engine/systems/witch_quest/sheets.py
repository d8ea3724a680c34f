"""The sheets of witches, cats and foes: what may be typed on them, and how they are laid out."""

from collections import Counter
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
    joined,
    show_value,
    write,
)
from pbp_engine.systems.common import is_whole, named_value, other_values, value_text
from pbp_engine.systems.witch_quest import characters, growth, moon, partners, review, skills
from pbp_engine.systems.witch_quest.growth import BOUGHT, growths_due, next_growth
from pbp_engine.systems.witch_quest.skills import CAT_ATTRIBUTES, HIGHEST_RANK, WITCH_ATTRIBUTES, title

WITCH = "join Wren role=witch normal=3 witch=5 broom=4 sewing=3 hp=21 power=3"
CAT = "join Soot role=cat partner=Wren strength=1 beauty=2 hp=21 mp=19"
# What is left out of a typed sheet is the least that the dice could have given.
_BLANK: dict[str, dict[str, Value]] = {
    "witch": {**dict.fromkeys(WITCH_ATTRIBUTES, 1), "hp": 14, "xp": 0, "grown": 0, "power": 1, "power.0": 0},
    "cat": {**dict.fromkeys(CAT_ATTRIBUTES, 1), "hp": 14, "mp": 14, "bank": 0},
    "foe": {"hp": 10, "attack": 1},
}
_CARDS = ("portent", "shadow")
_RESOURCES = ("hp", "mp", "cat_points")
_ROLLED = (*WITCH_ATTRIBUTES, *CAT_ATTRIBUTES, *_RESOURCES, *_CARDS, "power", "xp", "grown", "bank")
_BOUNDS = {
    **dict.fromkeys(WITCH_ATTRIBUTES, (1, HIGHEST_RANK)),
    **dict.fromkeys(CAT_ATTRIBUTES, (1, 30)),
    **dict.fromkeys(_CARDS, (0, max(moon.CARDS))),
    **dict.fromkeys(("xp", "grown", "bank", *_RESOURCES), (0, 999_999)),
    **dict.fromkeys(("power", *(f"power.{card}" for card in moon.CARDS)), (-99, 99)),
}
_LAID_OUT = (*_BOUNDS, "role", "partner", "gender", "color", "attack", "semi")


class WitchQuestSheets(System):
    def make_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        values = dict(values)
        rolled = values.pop("rolled", False)
        role = character["role"] = _role(character, values.pop("role", None))
        given = [key for key in values if key.partition(".")[0] in _ROLLED or skills.book_name(key)]
        if rolled and given:
            raise Misread(f"The dice decide {given[0]}. To bring your own numbers, type ", Typed(WITCH), ".")
        blank = _BLANK[role] | ({} if role == "foe" else {"partner": ""})
        if role == "cat":
            blank["cat_points"] = partners.ALLOWANCE.get(scene) or 0
        _fill_in(scene, character, blank | values)
        if character["hp"] < 1:
            raise Misread("A new character has 1 hp or more.")
        if rolled and role != "foe":
            (characters.roll_up_witch if role == "witch" else characters.roll_up_cat)(scene, character)
            scene.result(None)

    def change_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        if "role" in values:
            raise Misread("A role cannot be changed. Make a new character with ", Typed("create"), ".")
        _fill_in(scene, character, values)
        if character["hp"] > 0 and character.unable == partners.OUT:
            character.retire(None)
        partners.leave_at_zero_hp(scene, character)

    def beyond_the_book(self, scene: Scene, character: Character, values: Values) -> Iterator[str]:
        return review.beyond_the_book(character, values)

    def derived(self, character: Character) -> Mapping[str, bool | int | str]:
        return {"power": moon.power_today(character)} if partners.is_witch(character) else {}

    def check_counter(self, verb: str, character: Character, key: str) -> None:
        ruled = key in _BOUNDS or skills.book_name(key)
        if verb == "give" and ruled:
            raise Refused(f"{key} is for its owner alone, and cannot be handed over, even to a partner.")
        if verb == "spend" and key == "cat_points":
            raise Misread("Cat Points are used only by helping a witch, and by dealing damage in a fight.")
        if verb == "spend" and ruled and key != "mp":
            way = Typed("set NAME key=value")
            raise Refused(f"{key} is not spent by hand. A GM changes it with ", way, ".")
        if verb == "gain" and ruled and key not in ("xp", "bank", "mp", "cat_points"):
            raise Refused(f"To change {key}, type ", Typed(f"set {character.typed} {key}=N"), ".")

    def uses(self, character: Character, key: str) -> bool:
        return key in _LAID_OUT or (partners.is_witch(character) and bool(skills.attribute_of(key)))

    def sheet_forms(self) -> Sequence[SheetForm]:
        cat = (
            Blank("partner", "Its witch"),
            Blank("gender", "Gender", choices=list(characters.STRENGTH_AND_BEAUTY)),
            Blank("color", "Color", choices=list(characters.COLORS.values())),
        )
        return [
            SheetForm(title="Roll up a witch", command="create witch"),
            SheetForm(cat, title="Roll up a cat", command="create cat"),
        ]

    def suggestions(self, character: Character) -> Mapping[str, Sequence[str]]:
        return {"SKILL": skills.ranked_skills(character), "IMPROVEMENT": list(growth.IMPROVEMENTS)}

    def sheet(self, character: Character) -> Iterator[Block]:
        known = list(_LAID_OUT)
        if partners.is_foe(character):
            attack = f"Attack Power {value_text(character, 'attack')}"
            yield joined((named_value("HP", character, "hp"), attack))
        elif partners.is_witch(character):
            known += skills.skills_of(character)
            yield from _witch_lines(character)
        else:
            yield from _cat_lines(character)
        if others := other_values(character, known):
            yield joined(others)

    def tracker(self, character: Character) -> Piece:
        cells = [f"HP {value_text(character, 'hp')}"]
        if partners.is_witch(character):
            cells.append(f"Magical Power {show_value(moon.power_today(character))}")
        elif partners.is_cat(character) and not partners.why_no_magic(character):
            cells += [f"MP {value_text(character, 'mp')}", f"Cat Points {character['cat_points']}"]
        return joined(cells)

    def touched(self, character: Character) -> Piece:
        keys = ["hp"] if partners.why_no_magic(character) else _RESOURCES
        return joined(f"{title(key)} {value_text(character, key)}" for key in keys if character.is_low(key))


def _role(character: Character, typed: Value | None) -> str:
    role = "foe" if typed is None else str(typed).casefold()
    if role not in _BLANK or (role == "foe" and not character.npc):
        ways = (Typed("create witch NAME"), ", or copy a sheet: ", Typed(WITCH), " or ", Typed(CAT), ".")
        raise Misread("A character has role=witch or role=cat. Roll one up with ", ways)
    return role


def _fill_in(scene: Scene, character: Character, typed: Values) -> None:
    values = {"color" if key == "colour" else key: value for key, value in typed.items()}
    for key, value in values.items():
        _check(scene, character, key, value)
    partner = values.pop("partner", None)
    if (power := values.pop("power", None)) is not None:
        values = {f"power.{day}": power for day in moon.DAYS} | values
    if gender := values.get("gender"):
        values["gender"] = str(gender).casefold()
    for key in _RESOURCES:
        old, number = character.resource(key), values.get(key)
        if type(number) is int and (not old or number > old.most):
            values[key] = Resource(number, number)
    write(character, values)
    if partner:
        partners.pair_up(character, str(partner))
    elif "partner" in typed:
        partners.separate(character)
        character["partner"] = ""
    # Growth may make her shadow card her portent too, so only what is typed is checked.
    cards = character.get("portent"), character.get("shadow")
    if set(_CARDS) & set(values) and cards[0] is not None and cards[0] == cards[1]:
        raise Misread("The portent and the shadow are two different cards.")


def _check(scene: Scene, character: Character, key: str, value: Value | None) -> None:
    bounds = _BOUNDS.get(key) or ((0, HIGHEST_RANK) if skills.book_name(key) else None)
    if value is None:
        if key in _BOUNDS and key not in _CARDS:
            raise Misread(f"The rules need {key}, so it cannot be removed.")
    elif bounds and not (key in _RESOURCES and isinstance(value, Resource)):
        if not is_whole(value, *bounds):
            raise Misread(f"{key} is a whole number from {show_value(bounds[0])} to {bounds[1]:,}.")
    elif key.startswith("power."):
        raise Misread("The calendar runs from power.1 to power.28, and power.0 is the Trickster’s.")
    elif key == "gender" and str(value).casefold() not in characters.STRENGTH_AND_BEAUTY:
        raise Misread("gender= takes male or female.")
    elif key == "semi" and not (partners.is_cat(character) and isinstance(value, bool)):
        raise Misread("semi= is for a cat, and takes yes or no.")
    elif key == "attack" and not _is_attack(scene, character, value):
        raise Misread("A foe’s attack is a number, 0 or more, or dice: attack=2 or attack=1d6.")


def _is_attack(scene: Scene, foe: Character, value: Value) -> bool:
    if isinstance(value, str):
        return "@" not in value and len(rolls := scene.parse(value, foe)) == 1 and rolls[0].draws
    return is_whole(value)


def _who_it_is(character: Character) -> Block:
    partner = partners.partner_of(character)
    looks = [value_text(character, key) for key in ("gender", "color") if key in character]
    cards = [f"{title(key)}: {moon.card_name(character[key])}" for key in _CARDS if key in character]
    ordinary = partners.is_cat(character) and partners.is_ordinary(character)
    role = "Ordinary cat" if ordinary else character.text("role").capitalize()
    bond = "semi-partner of " if character.get("semi") else "partner of "
    return joined((role, *looks, (bond, partner) if partner else "no partner", *cards))


def _witch_lines(witch: Character) -> Iterator[Block]:
    yield _who_it_is(witch)
    growth = "may grow at a party" if growths_due(witch) else f"grows at {next_growth(witch)}"
    yield joined((named_value("HP", witch, "hp"), (named_value("Experience", witch, "xp"), f" ({growth})")))
    ranks = skills.skills_of(witch)
    kinds: list[Piece] = []
    for attribute in (*WITCH_ATTRIBUTES, None):
        own = [f"{title(skill)} {ranks[skill]}" for skill in ranks if skills.attribute_of(skill) == attribute]
        if attribute or own:
            heading = f"{title(attribute)} {witch[attribute]}" if attribute else "Other"
            kinds.append((Strong(heading), ": " if own else "", joined(own, ", ")))
    yield joined(kinds)
    today = Strong(show_value(moon.power_today(witch)))
    yield joined(
        ((f"Magical Power on day {moon.today(witch.table)}: ", today), *map(Aside, _calendar(witch)))
    )
    if picks := characters.still_to_pick(witch):
        yield (picks,)


def _calendar(witch: Character) -> Iterator[str]:
    """Week by week, unless nearly every day is the same."""
    powers = {day: show_value(moon.power_on(witch, day)) for day in moon.DAYS}
    [(usual, days)] = Counter(powers.values()).most_common(1)
    if days >= len(moon.DAYS) - 2:
        yield from (f"day {day}: {power}" for day, power in powers.items() if power != usual)
        yield f"other days: {usual}"
    else:
        for first in moon.DAYS[::7]:
            yield f"days {first}–{first + 6}: {', '.join(powers[day] for day in range(first, first + 7))}"
    if moon.holds_trickster(witch) or moon.power_on(witch, moon.TRICKSTER):
        yield f"the Trickster: {show_value(moon.power_on(witch, moon.TRICKSTER))}"


def _cat_lines(cat: Character) -> Iterator[Block]:
    yield _who_it_is(cat)
    has_points = cat.table.tale and not partners.why_no_magic(cat)
    keys = ("hp", "mp", *["cat_points"] * bool(has_points), "bank")
    yield joined(named_value(title(key), cat, key) for key in (*CAT_ATTRIBUTES, *keys))
    if bought := Counter(BOUGHT.get(cat) or ()):
        yield (joined((name + f" ×{times}" * (times > 1) for name, times in bought.items()), ", "),)
