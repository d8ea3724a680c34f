"""Witch Quest's verbs, and its part in the shared rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pbp_engine.kit import (
    Args,
    Block,
    Character,
    Phase,
    Piece,
    Refused,
    Scene,
    Strong,
    System,
    Table,
    Typed,
    Values,
)
from pbp_engine.systems.witch_quest import (
    challenges,
    creation,
    fights,
    growth,
    magic,
    moon,
    odds,
    partners,
    sheets,
)

USUAL_CAT_POINTS = 100


class WitchQuest(System):
    name = "witch-quest"
    title = "Witch Quest"
    example = "create witch Wren"
    verbs = (
        *(creation.create, creation.skills, challenges.challenge, magic.cast, magic.spell, magic.sleep),
        *(fights.fight, fights.cover, growth.grow, growth.buy, partners.search, odds.odds),
        *(moon.day, magic.soak, magic.wash, growth.party),
    )
    without = ("initiative",)
    options = (magic.WITCH_SPELLS, magic.CAT_SPELLS)

    def make_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        sheets.make(scene, character, values)

    def change_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        sheets.change(scene, character, values)

    def derived(self, character: Character) -> Mapping[str, bool | int | str]:
        return {"power": moon.power_today(character)} if partners.is_witch(character) else {}

    def check_counter(self, verb: str, character: Character, key: str) -> None:
        sheets.check_counter(verb, character, key)

    def unable(self, character: Character) -> str | None:
        return partners.OUT if character["hp"] <= 0 else None

    def damage(self, scene: Scene, character: Character, amount: int) -> None:
        character.gain("hp", -amount)
        scene.say(character, " takes ", Strong(str(amount)), character.shown("hp"), ".")
        scene.note(character, f"took {amount}")
        partners.leave_if_fallen(scene, character)

    def heal(self, scene: Scene, character: Character, amount: int) -> None:
        if character["hp"] <= 0:
            way = Typed(f"set {character.typed} hp=N")
            raise Refused(character, " has left the story. To overrule that, type ", way, ".")
        super().heal(scene, character, amount)

    def sheet(self, character: Character) -> Iterable[Block]:
        return sheets.lay_out(character)

    def tracker(self, character: Character) -> Piece:
        return sheets.tracker(character)

    def headline(self, table: Table) -> Iterator[Block]:
        party = " The month’s party is on." if growth.PARTY.get(table) else ""
        yield ("The moon is at day ", Strong(str(moon.today(table))), ".", party)
        yield from fights.state_of_fight(table)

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
        partners.pay_experience(scene)

    def rested(self, scene: Scene, length: str) -> None:
        for cat in filter(partners.is_cat, scene.table.cast):
            if length == "long" and not cat.unable:
                magic.wake_rested(scene, cat)
