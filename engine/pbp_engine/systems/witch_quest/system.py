"""Witch Quest's verbs, and its part in the shared rules."""

from collections.abc import Iterator, Sequence

from pbp_engine.kit import Args, Block, Character, Does, Phase, Refused, Scene, Strong, Table, Typed
from pbp_engine.systems.witch_quest import (
    challenges,
    characters,
    fights,
    growth,
    magic,
    moon,
    odds,
    partners,
    sheets,
    spell_lists,
)

USUAL_CAT_POINTS = 100


class WitchQuest(sheets.WitchQuestSheets):
    name = "witch-quest"
    title = "Witch Quest"
    example = "create witch Wren"
    verbs = (
        *(characters.create, characters.pick_skills, challenges.challenge, challenges.roll),
        *(magic.cast, magic.spell, magic.sleep, fights.fight, fights.cover),
        *(growth.grow, growth.buy, partners.search, odds.odds),
        *(moon.day, magic.soak, magic.wash, growth.party),
    )
    without = ("initiative",)
    options = (spell_lists.WITCH_SPELLS, spell_lists.CAT_SPELLS)

    def own_roll(self, text: str) -> bool:
        return challenges.names_a_skill(text)

    def unable(self, character: Character) -> str | None:
        return partners.OUT if character["hp"] <= 0 else None

    def damage(self, scene: Scene, character: Character, amount: int) -> None:
        character.gain("hp", -amount)
        scene.say(character, Does(" takes ", " take "), Strong(str(amount)), character.shown("hp"), ".")
        scene.note(character, f"took {amount}")
        partners.leave_at_zero_hp(scene, character)

    def heal(self, scene: Scene, character: Character, amount: int) -> None:
        if character["hp"] <= 0:
            way = Typed(f"set {character.typed} hp=N")
            raise Refused(character, " has left the story. To overrule that, type ", way, ".")
        super().heal(scene, character, amount)

    def headline(self, table: Table) -> Iterator[Block]:
        if table.phase == fights.COVER:
            yield from fights.state_of_fight(table)
            return
        party = " The month’s party is on." if growth.PARTY.get(table) else ""
        yield ("The moon is at day ", Strong(str(moon.today(table))), ".", party)

    def phases(self, table: Table) -> Sequence[Phase]:
        return fights.phases(table)

    def actions(self, character: Character) -> int:
        """Each of a cat's two dice can cover a blow."""
        return 2 if character.table.phase == fights.COVER else 1

    def tale_started(self, scene: Scene, args: Args) -> None:
        points = args.number_option("cat_points", USUAL_CAT_POINTS, most=999_999)
        day = args.number_option("moon", moon.today(scene.table), least=1, most=len(moon.DAYS))
        growth.PARTY.clear(scene)
        moon.MOON.set(scene, day)
        partners.hand_out_points(scene, points)
        moon.tell_moon(scene)

    def tale_ended(self, scene: Scene) -> None:
        fights.settle_throws(scene)
        partners.pay_experience(scene)

    def combat_started(self, scene: Scene) -> None:
        fights.settle_throws(scene)

    def combat_ended(self, scene: Scene) -> None:
        fights.settle_throws(scene)

    def rested(self, scene: Scene, length: str) -> None:
        for cat in filter(partners.is_cat, scene.table.present):
            if length == "long" and not cat.unable and not partners.why_no_magic(cat):
                magic.wake_rested(scene, cat)
