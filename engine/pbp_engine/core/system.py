"""What a game system may change. Everything has a default, so a system says only what is its own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from pbp_engine.core.character import FULL_HEALTH, SEASONED, Character
from pbp_engine.core.effect import Effect
from pbp_engine.core.options import Option
from pbp_engine.core.phases import GM, PLAYERS, Phase
from pbp_engine.core.scene import Scene
from pbp_engine.core.sheet_form import Blank, SheetForm
from pbp_engine.core.table import Table
from pbp_engine.core.verbs import Args, Verb
from pbp_engine.values.prose import Prose
from pbp_engine.values.report import Does, Strong
from pbp_engine.values.sheet import Resource, SheetValue, Value, show_value
from pbp_engine.values.wording import Block, Piece, Refused, joined

Values = Mapping[str, Value | None]


class System:
    """One instance may serve many games, so it keeps nothing itself: use sheets and slots."""

    name: str
    title: str
    example = "join Ash hp=10/10 str=3"  # shown to whoever has no character yet
    credit = ""  # what its licence asks to be said; `help` ends with it
    verbs: Sequence[Verb] = ()  # one with a shared verb's name takes its place
    without: Sequence[str] = ()  # shared verbs that this game has no use for
    spellings: Mapping[str, str] = {}  # other words for verbs, after a `!`: {"a": "attack"}
    options: Sequence[Option[Any]] = ()
    starts_with: Sequence[object] = ()  # the clocks, decks and random tables that each of its games has
    health = "hp"
    value_names: Mapping[str, str] = {}  # what replies call keys that are no words: {"hit_dice": "hit dice"}
    damage_types: Sequence[str] = ()  # words that may follow a call's `damage=`
    npc_numbers = "shown"  # or "hidden", unless a game's option says otherwise
    hides_messages = False  # True: nothing public shows that a private message was sent
    extends_shared = True  # False: a verb with a shared verb's name has nothing else in common with it
    reads_posts = False  # True: `post_read` and the like are called
    definition: object = None  # plain data that stands for its rules, so that a change to them is noticed

    # Sheets

    def make_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        """`join` and `npc`: check what was typed and fill in the rest."""
        write(character, values)

    def change_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        """`set`."""
        write(character, values)

    def beyond_the_book(self, scene: Scene, character: Character, values: Values) -> Iterable[Piece]:
        """What a player's `join` or `set` has written that the rules would not give. The GM is told."""
        return ()

    def sheet_is_open(self, character: Character) -> bool:
        """Whether its player may `set` it without asking."""
        return not SEASONED.get(character)

    def derived(self, character: Character) -> Mapping[str, bool | int | str]:
        """Values that follow from the others, for `@name` and for a script's facts."""
        return {}

    def unable(self, character: Character) -> str | None:
        """Why it cannot act and is not waited for: words that follow “is”."""
        health = character.get(self.health)
        return "down" if isinstance(health, Resource | int) and character[self.health] <= 0 else None

    def health_left(self, character: Character) -> tuple[int, int] | None:
        """What it has and the most that it could, for “hurt” and “bloodied”. None if it cannot be hurt."""
        health = character.get(self.health)
        if isinstance(health, Resource):
            return health.now, health.most
        return (health, FULL_HEALTH.get(character) or health) if type(health) is int else None

    def uses(self, character: Character, key: str) -> bool:
        """Whether the rules read this value. They show what they read, so it cannot be set in secret."""
        return not isinstance(character.get(key), str)

    def check_counter(self, verb: str, character: Character, key: str) -> None:
        """Refuse, with the rule, a `spend`, `gain` or `give` of a value that does not work that way."""

    def own_roll(self, text: str) -> bool:
        """Whether `roll TEXT` is a roll of this system rather than plain dice, for `ask` and `roll all`."""
        return False

    def rolls_with_all(self, character: Character) -> bool:
        """Whether `ask all` and `roll all` mean this player's character too."""
        return not character.unable

    def roll_together(
        self, scene: Scene, args: Args, rollers: Sequence[Character], damage: str, halves: bool
    ) -> bool:
        """Make a `roll all` with `damage=` whose dice have an order of their own, and say if you did."""
        return False

    def typed_damage(self, scene: Scene, character: Character, amount: int, type: str) -> None:
        """A call's damage. `type` is one of `damage_types`, or nothing."""
        self.damage(scene, character, amount)

    def damage(self, scene: Scene, character: Character, amount: int) -> None:
        character.require(self.health)
        cushion = character.temp_health
        soaked = -character.gain(cushion, -amount) if cushion in character else 0
        character.gain(self.health, soaked - amount)
        unable = character.unable
        remaining = character.shown(self.health, *[cushion] * bool(soaked))
        if unable:
            left = remaining if character[self.health] > 0 else ""
            scene.say(character, " takes ", Strong(str(amount)), left, " and is ", Strong(unable), ".")
        else:
            scene.say(character, Does(" takes ", " take "), Strong(str(amount)), remaining, ".")

    def heal(self, scene: Scene, character: Character, amount: int) -> None:
        character.require(self.health)
        gained = character.gain(self.health, amount)
        shown = gained if character.audience(self.health).public else amount
        scene.say(character, Does(" heals ", " heal "), Strong(str(shown)), character.shown(self.health), ".")

    # Effects

    effect_dice = False  # True: its own rolls add `character.bonus_dice`

    def effect_typed(self, scene: Scene, character: Character, effect: Effect, args: Args) -> Effect:
        """What `effect` puts on a character. The pairs that it leaves unread in `args` are bonuses."""
        return effect

    def effect_ended(self, scene: Scene, character: Character, effect: Effect) -> None:
        """It has run out, or been cleared."""

    # Initiative

    initiative_each_round = False

    def initiative_dice(self, character: Character) -> str:
        return "1d20+@init"

    def initiative_group(self, character: Character) -> str:
        """Those who are given the same words share one roll."""
        return ""

    def initiative_count(self, scene: Scene, character: Character) -> tuple[int, str] | None:
        """Its count and what is shown for it, where the rules give that without dice, as by a card."""
        return None

    # What is shown

    def sheet(self, character: Character) -> Iterable[Block]:
        """The body of `sheet`, between the name and the effects."""
        return value_lines(character.sheet)

    def tracker(self, character: Character) -> Piece:
        """Its cell in the summary: only what changes in play. Effects are added for you."""
        values = character.sheet.items()
        watched = (self.health, character.temp_health)
        return joined(f"{k} {show_value(v)}" for k, v in values if isinstance(v, Resource) or k in watched)

    def touched(self, character: Character) -> Piece:
        """Its tracker, less whatever is as it began. With nothing, the round's summary leaves it out."""
        return self.tracker(character)

    def headline(self, table: Table) -> Iterable[Block]:
        """Lines of the summary that are about the whole game."""
        return ()

    def facts(self, table: Table) -> Mapping[str, object]:
        """What a script may expect of the whole game, beyond the sheets."""
        return {}

    # The player's pages

    def sheet_forms(self) -> Sequence[SheetForm]:
        """The ways to make a character. The blanks of the first also serve to change one."""
        return [SheetForm([Blank(self.health, "Health", "10/10")], others="str=3 rage=2/2@tale")]

    def suggestions(self, character: Character) -> Mapping[str, Sequence[str]]:
        """What its player might put for a word of a usage: {"WEAPON": ["axe"]}."""
        return {}

    # Turns

    def phases(self, table: Table) -> Sequence[Phase]:
        return PLAYERS, GM

    def actions(self, character: Character) -> int:
        """How many it may take in a round. A phase waits only for the first."""
        return 1

    # Prose. Each public post of an account comes here before its tags are played.

    def post_read(self, scene: Scene, post: Prose) -> None:
        """If it changes nothing and says nothing, the post leaves no entry."""

    def post_edited(self, scene: Scene, post: Prose, before: Prose) -> None: ...

    def post_deleted(self, scene: Scene, post: Prose) -> None: ...

    def message_read(self, scene: Scene, text: str) -> None:
        """A private message that holds no command. Only its sender is answered."""

    # Moments. Resources have been refilled by the time that these are called.

    def session_started(self, scene: Scene) -> None: ...

    def session_ended(self, scene: Scene) -> None: ...

    def tale_started(self, scene: Scene, args: Args) -> None:
        """`args` holds any `key=value` after the title."""

    def tale_ended(self, scene: Scene) -> None: ...

    def combat_started(self, scene: Scene) -> None: ...

    def combat_ended(self, scene: Scene) -> None: ...

    def round_started(self, scene: Scene) -> None: ...

    def round_ended(self, scene: Scene) -> None: ...

    def turn_started(self, scene: Scene, character: Character) -> None:
        """Once a round for each character, even one that cannot act."""

    def turn_ended(self, scene: Scene, character: Character) -> None: ...
    def alarm(self, table: Table) -> datetime | None:
        """When to call `alarm_rang`, which must then put this time off."""
        return None

    def alarm_rang(self, scene: Scene) -> None: ...

    def after_command(self, scene: Scene) -> None:
        """Any verb but a question has been played, and may have changed a sheet."""

    def rested(self, scene: Scene, length: str) -> None:
        """`length` is "short" or "long"."""

    def clock_filled(self, scene: Scene, name: str) -> None: ...

    def revealed(self, scene: Scene, entry: int) -> None:
        """The secret of this ledger entry is out: apply what was held back so as not to give it away."""

    def denied(self, scene: Scene, character: Character, topic: str) -> None:
        """The GM turned down a proposal: give back what was paid for it."""


def value_lines(values: Mapping[str, SheetValue]) -> list[Block]:
    """The usual sheet: a line of resources, and one of the other values."""
    resources, others = [], []
    for key, value in values.items():
        if isinstance(value, Resource):
            resources.append((f"{key} ", Strong(show_value(value)), _refills(value)))
        else:
            others.append(f"{key} {show_value(value)}")
    return [line for line in (joined(resources), joined(others)) if line]


def not_full(character: Character) -> Piece:
    """The usual tracker, less the resources that are full."""
    health = (character.table.rules.system.health, character.temp_health)
    return joined(
        f"{key} {show_value(value)}"
        for key, value in character.sheet.items()
        if character.is_low(key) or (key in health and value and not isinstance(value, Resource))
    )


def _refills(resource: Resource) -> str:
    when = resource.refill
    return f" per {when}{' rest' * (when in ('short', 'long'))}" if when else ""


def write(character: Character, values: Values) -> None:
    """Put values on a sheet as they were typed. None removes one."""
    for key, value in values.items():
        old = character.resource(key)
        if value is None:
            del character[key]
        elif old and type(value) is int and not 0 <= value <= old.most:
            bounds = character.about([key], f", 0 to {old.most}")
            hint = f" To raise its maximum too, write {key}={value}/{value}." * (value > 0)
            raise Refused(f"{key}={value} is out of bounds", bounds, ".", hint)
        elif old and isinstance(value, Resource) and not value.refill:
            character[key] = replace(value, refill=old.refill)
        else:
            character[key] = value
