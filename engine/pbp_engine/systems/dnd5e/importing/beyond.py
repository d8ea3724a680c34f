"""A D&D Beyond character as the values of `join`. The file has no totals, so they are worked out here."""

from collections.abc import Iterable, Iterator
from math import ceil, floor

from pbp_engine.systems.dnd5e import compendium
from pbp_engine.systems.dnd5e.compendium import index_of
from pbp_engine.systems.dnd5e.conditions import CONDITIONS
from pbp_engine.systems.dnd5e.importing.beyond_file import ClassLevels, Hero, Item, Modifier
from pbp_engine.systems.dnd5e.names import ABILITIES, DAMAGE_TYPES, alike, key_of, spoken
from pbp_engine.systems.dnd5e.spells.book import index_among
from pbp_engine.systems.dnd5e.stats import modifier_of, proficiency_at

Values = dict[str, int | str | list[str]]

# The file's numbers for things.
ABILITY_IDS = dict(enumerate(ABILITIES, 1))
SIZE_IDS = {2: "tiny", 3: "small", 5: "large"}
WEAPON_CATEGORIES = {1: "simple-weapons", 2: "martial-weapons"}
LIGHT, MEDIUM, HEAVY, SHIELD = 1, 2, 3, 4
AC_OVERRIDE, AC_BONUSES, NAMES_AND_NOTES = 1, (2, 3), (8, 9)
ADDS_PROFICIENCY, ROUNDS_UP = 1, 2
# Modifiers that change no number on a sheet.
NO_NUMBERS = ("language", "proficiency", "set-base", "sense", "size")


class Conversion:
    """Each modifier is taken by the value that it goes into, and those that are left were not understood."""

    def __init__(self, hero: Hero) -> None:
        self.hero = hero
        self.unread: list[str] = []
        self.level = sum(each.level for each in hero.classes)
        self.proficiency = proficiency_at(self.level)
        self.left = list(_modifiers(hero))
        self.trained = {each.sub_type for each in self.left if each.type == "proficiency" and _is_fixed(each)}
        self.maximums = self._take("bonus", "ability-score-maximum")
        self.scores = {ability: self._score(id, ability) for id, ability in ABILITY_IDS.items()}

    def values(self) -> Values:
        hero, skills = self.hero, compendium.skills()
        values: Values = {
            **self._classes(),
            "level": self.level,
            **self.scores,
            "ac": self._armor_class(),
            "hp": self._hit_points(),
            "temp_hp": hero.temporary_hit_points or "",
            "xp": hero.current_xp or "",
            "race": index_of(hero.race.full_name),
            "size": SIZE_IDS.get(hero.race.size_id, ""),
            "skills": [skill for skill in skills if skill in self.trained],
            "expertise": self._granted("expertise", skills),
            **self._saves(),
            **self._check_bonuses(),
            "resist": self._granted("resistance", DAMAGE_TYPES),
            "immune": self._granted("immunity", [*DAMAGE_TYPES, *CONDITIONS]),
            "vulnerable": self._granted("vulnerability", DAMAGE_TYPES),
            "weapons": self._weapons(),
            "spells": self._spells(),
        }
        self.unread += self._the_rest()
        return {key: value for key, value in values.items() if value not in ("", [])}

    def _take(self, type: str, *sub_types: str) -> list[Modifier]:
        taken = [
            each for each in self.left if each.type == type and each.sub_type in sub_types and _is_fixed(each)
        ]
        self.left = [each for each in self.left if each not in taken]
        return taken

    def _amount(self, modifier: Modifier) -> int:
        ability = self._modifier(ABILITY_IDS[modifier.stat_id]) if modifier.stat_id in ABILITY_IDS else 0
        return modifier.value + ability + self.proficiency * (ADDS_PROFICIENCY in modifier.bonus_types)

    def _bonus(self, *sub_types: str) -> int:
        return sum(map(self._amount, self._take("bonus", *sub_types)))

    def _granted(self, type: str, known: Iterable[str]) -> list[str]:
        return [each for each in known if self._take(type, each)]

    def _modifier(self, ability: str) -> int:
        return modifier_of(self.scores[ability])

    def _score(self, id: int, ability: str) -> int:
        hero, name = self.hero, f"{ABILITIES[ability].lower()}-score"
        base, added, override = (
            sum(stat.value for stat in stats if stat.id == id)
            for stats in (hero.stats, hero.bonus_stats, hero.override_stats)
        )
        raised = base + sum(each.value for each in self._take("bonus", name))
        most = 20 + sum(each.value for each in self.maximums if each.stat_id == id)
        fixed = [each.value for each in self._take("set", name)]
        return override or max([min(raised, max(most, base)) + added, *fixed])

    def _hit_points(self) -> str:
        hero = self.hero
        # A class gives its bonus for its own levels alone.
        added = self._modifier("con") * self.level + sum(
            bonus.value * next((each.level for each in hero.classes if each.grants(bonus)), self.level)
            for bonus in self._take("bonus", "hit-points-per-level")
        )
        most = hero.override_hit_points or hero.base_hit_points + hero.bonus_hit_points + added
        return f"{max(0, most - hero.removed_hit_points)}/{most}" if hero.removed_hit_points else str(most)

    def _armor_class(self) -> int:
        worn = [
            (i.definition.armor_type_id, i.definition.armor_class) for i in self.hero.inventory if i.equipped
        ]
        dex, shield = self._modifier("dex"), max((ac for kind, ac in worn if kind == SHIELD), default=0)
        most_dex = max((each.value for each in self._take("set", "ac-max-dex-armored-modifier")), default=2)
        with_dex = {LIGHT: dex, MEDIUM: min(dex, most_dex), HEAVY: 0}
        armored = [ac + with_dex[kind] for kind, ac in worn if kind in with_dex]
        bare = 10 if self._take("ignore", "unarmored-dex-ac-bonus") else 10 + dex
        # A monk's defence, which adds Wisdom, allows no shield.
        defences = [
            each
            for each in self._take("set", "unarmored-armor-class")
            if not shield or ABILITY_IDS.get(each.stat_id) != "wis"
        ]
        in_armor, without = self._bonus("armored-armor-class"), self._bonus("unarmored-armor-class")
        base = (
            max(armored) + in_armor
            if armored
            else bare + max(map(self._amount, defences), default=0) + without
        )
        custom = {each.type_id: each.value for each in self.hero.character_values if type(each.value) is int}
        added = self._bonus("armor-class") + sum(custom.get(kind, 0) for kind in AC_BONUSES)
        return int(custom.get(AC_OVERRIDE) or base + shield + added)

    def _classes(self) -> Values:
        """With several classes, or one that the SRD lacks, what a class would give is spelled out."""
        classes, known = self.hero.classes, compendium.classes()
        casters = [each for each in classes if _casting(each)]
        rows = [known[index].levels[each.level - 1] for each in classes if (index := _index(each)) in known]
        self._take("set", "subclass", "extra-attacks")
        values: Values = {}
        if len(classes) == 1 and rows:
            values["class"] = _index(classes[0])
        else:
            names = " and ".join(f"{each.definition.name} {each.level}" for each in classes)
            self.unread.append(f"the features of {names}")
            values["attacks"] = max((row.attacks for row in rows), default=1)
            values["hit_die"] = max(classes, key=lambda each: each.level).definition.hit_dice or ""
            values["sneak_attack"] = sum(row.numbers.get("sneak_attack", 0) for row in rows) or ""
        if casters:
            ability = _casting(max(casters, key=lambda each: each.level))
            if len(set(map(_casting, casters))) > 1:
                self.unread.append(f"casting with another ability than {ABILITIES[ability]}")
            if "class" not in values or not known[_index(classes[0])].casting:
                values |= {"casting": ability, **_slots(casters)}
            for key, name, base in (("spell_attack", "spell-attacks", 0), ("spell_dc", "spell-save-dc", 8)):
                if bonus := self._bonus(name):
                    values[key] = base + self.proficiency + self._modifier(ability) + bonus
        return values

    def _saves(self) -> Values:
        known = compendium.classes().get(_index(_first_class(self.hero)))
        saves = [
            key
            for key, name in ABILITIES.items()
            if (known and key in known.saves)
            or {"saving-throws", f"{name.lower()}-saving-throws"} & self.trained
        ]
        values: Values = {"saves": saves}
        to_all = self._bonus("saving-throws")
        for key, name in ABILITIES.items():
            if bonus := to_all + self._bonus(f"{name.lower()}-saving-throws"):
                values[f"{key}_save"] = self._modifier(key) + self.proficiency * (key in saves) + bonus
        return values

    def _check_bonuses(self) -> Values:
        values: Values = {}
        half = self.proficiency // 2
        untrained = half if self._take("half-proficiency", "ability-checks") else 0
        for index, skill in compendium.skills().items():
            if untrained and index not in self.trained:
                values[key_of(index)] = self._modifier(skill.ability) + untrained
        quick = half if self._take("half-proficiency", "initiative") else 0
        if bonus := self._bonus("initiative") + (self.proficiency if "initiative" in self.trained else quick):
            values["init"] = self._modifier("dex") + bonus
        return values

    def _weapons(self) -> list[str]:
        """Those in hand come first. A sheet lists only those that it is proficient with."""
        of_items = self.hero.modifiers.get("item") or ()  # in use or not
        pluses = {each.component_id: each.value for each in of_items if each.sub_type == "magic"}
        self._take("bonus", "magic")
        found: dict[str, int] = {}
        for item in sorted(self.hero.inventory, key=lambda item: not item.equipped):
            weapon = item.definition
            if weapon.filter_type != "Weapon":
                continue
            index = alike(index_of(weapon.type or weapon.name), compendium.weapons())
            category = WEAPON_CATEGORIES.get(weapon.category_id)
            plus = pluses.get(weapon.id, 0) if _is_attuned_if_needed(item) else 0
            if not index:
                self.unread.append(f"the weapon {weapon.name}")
            elif not category or {category, index} & self.trained or not self.trained:
                found[index] = max(found.get(index, 0), plus)
            else:
                self.unread.append(f"the weapon {weapon.name} (not proficient)")
        return [index + f"+{plus}" * (plus > 0) for index, plus in found.items()]

    def _spells(self) -> list[str]:
        lists = [*(each.spells for each in self.hero.class_spells), *self.hero.spells.values()]
        names = dict.fromkeys(spell.definition.name for spells in lists for spell in spells or ())
        found = {name: index_among(name, compendium.spells()) for name in names}
        self.unread += (f"the spell {name}" for name, index in found.items() if not index)
        return list(dict.fromkeys(filter(None, found.values())))

    def _the_rest(self) -> Iterator[str]:
        hero = self.hero
        yield from (
            f"the subclass {name}" for each in hero.classes if (name := each.subclass_definition.name)
        )
        yield from (
            f"the feat {name}" for feat in hero.feats if "Ability Score" not in (name := feat.definition.name)
        )
        yield from (f"the custom action {action.name}" for action in hero.custom_actions)
        known = (AC_OVERRIDE, *AC_BONUSES, *NAMES_AND_NOTES)
        if hero.custom_defense_adjustments or any(
            each.type_id not in known for each in hero.character_values
        ):
            yield "values that were changed by hand"
        if hero.conditions:
            yield "its present conditions"
        for each in self.left:
            if (each.type not in NO_NUMBERS or not _is_fixed(each)) and not each.sub_type.startswith(
                "choose"
            ):
                yield f"{spoken(each.sub_type)} ({spoken(each.type)})"


def _modifiers(hero: Hero) -> Iterator[Modifier]:
    """The file also has those of items not in use, and saves that a second class does not give."""
    in_use = {
        item.definition.id
        for item in hero.inventory
        if item.equipped and _is_attuned_if_needed(item) and not item.definition.is_consumable
    }
    first = _first_class(hero)
    for source, modifiers in hero.modifiers.items():
        for each in modifiers or ():
            is_save = each.type == "proficiency" and each.sub_type.endswith("-saving-throws")
            if source == "class" and is_save and len(hero.classes) > 1:
                if each.available_to_multiclass or first.grants(each):
                    yield each
            elif source != "item" or each.component_id in in_use:
                yield each


def _is_fixed(modifier: Modifier) -> bool:
    """Not a die, nor one that holds only at times. A score's restriction is only a note on choosing it."""
    return not modifier.dice and (not modifier.restriction or "-score" in modifier.sub_type)


def _is_attuned_if_needed(item: Item) -> bool:
    return item.is_attuned or not item.definition.can_attune


def _first_class(hero: Hero) -> ClassLevels:
    return max(hero.classes, key=lambda each: each.is_starting_class)


def _index(levels: ClassLevels) -> str:
    return index_of(levels.definition.name)


def _casting(levels: ClassLevels) -> str:
    """The ability with which this class casts, if it does."""
    if (known := compendium.classes().get(_index(levels))) and known.casting:
        return known.casting
    casts = (each for each in (levels.definition, levels.subclass_definition) if each.can_cast_spells)
    return next((ABILITY_IDS.get(each.spell_casting_ability_id, "") for each in casts), "")


def _caster_level(levels: ClassLevels) -> int:
    rules = levels.definition.spell_rules
    rounded = ceil if rules.multi_class_spell_slot_rounding == ROUNDS_UP else floor
    return rounded(levels.level / rules.multi_class_spell_slot_divisor)


def _slots(casters: list[ClassLevels]) -> Values:
    """Several casters' levels add up to those of one wizard. A warlock's slots come on top."""
    known = compendium.classes()
    usual = [each for each in casters if _index(each) != "warlock"]
    rows = [known["warlock"].levels[each.level - 1].slots for each in casters if each not in usual]
    if len(usual) == 1 and (table := usual[0].definition.spell_rules.level_spell_slots)[usual[0].level :]:
        rows.append(tuple(table[usual[0].level]))
    elif level := sum(map(_caster_level, usual)):
        rows.append(known["wizard"].levels[min(level, 20) - 1].slots)
    return {f"slot{n + 1}": sum(row[n] for row in rows if row[n:]) or "" for n in range(9)}
