"""Effects, which add to a character’s values until they run out."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from sys import maxsize

from pbp_engine.core import Args, Character, Feature, Scene, Table, verb
from pbp_engine.core.character import EFFECTS, SECRET_EFFECTS
from pbp_engine.core.effect import ROUNDS_IN_AN_HOUR, Effect, Until
from pbp_engine.core.phases import has_acted
from pbp_engine.core.sheet import id_of
from pbp_engine.dice import parse_one
from pbp_engine.flow.character_turns import is_taking_turn
from pbp_engine.flow.own_rules import follow_rule
from pbp_engine.flow.rounds import turn_is_over, turn_order
from pbp_engine.values.audience import GMS_ONLY, PUBLIC
from pbp_engine.values.report import Does, Strong, Typed
from pbp_engine.values.text import slip_for
from pbp_engine.values.wording import Misread, Refused, echo, only_for, safe_words

MOST_ROUNDS = 10_000
LONGEST_EFFECT = 40
SECRET_EFFECT = "A secret effect"
_UNITS = "rounds?|rnds?|turns?|seconds?|mins?|minutes?|hours?|days?"
_LENGTH_IN_A_NAME = re.compile(rf"\b(?:\d+|one|two|three) ?(?:{_UNITS})\b|\b(?:{_UNITS}):? \d", re.IGNORECASE)
_BONUS_DICE = re.compile(r"[-+]?(?:[0-9]+[-+])?[0-9]*d[0-9]+(?:[-+](?:[0-9]*d)?[0-9]+)*")
# The words after this would be taken for part of the effect's name.
_LOOSE_UNTIL = re.compile(r"\buntil ?= ?(?:start|end) [^\s=]+(?!\S)", re.IGNORECASE)
_HOW_UNTIL = "Write until=start:NAME or until=end:NAME, for the start or the end of NAME’s turn."
_LENGTH_AS_A_KEY = re.compile(f"{_UNITS}|duration|length|lasts|for")


@verb(
    "effect NAME EFFECT [rounds=N] [until=end:NAME] [key=N…]",
    "effect NAME EFFECT clear",
    gm=True,
    example='effect Ash "Blessed" rounds=3',
)
def effect(scene: Scene, args: Args) -> None:
    """Put an effect on a character, on several, or on all. Applying it again renews it.
    rounds= counts this round, unless the character’s turn is over. until=start:NAME and until=end:NAME
    end it at someone’s turn. With neither, it stays until cleared.
    Any other pair is a bonus while it lasts: with str=2 or str=1d4, @str is that much higher.
    temp_hp=5 gives points that absorb damage.
    """
    if _LOOSE_UNTIL.search(scene.command.arguments):
        raise Misread(_HOW_UNTIL)
    clearing = args.flag("clear", last=True)
    everyone = args.take("all")
    targets = scene.table.party_present if everyone else args.characters()
    # An effect may share a character's name, as a summoned Wolf's does.
    is_last_name = len(targets) > 1 and not everyone and not args
    first = targets.pop().name if is_last_name else args.word("the effect’s name")
    name = safe_words(" ".join([first, *args.words()]))
    if not targets:
        raise Refused("No player has a character yet.")
    if len(name) > LONGEST_EFFECT:
        raise Misread(f"An effect’s name has {LONGEST_EFFECT} letters at most.")
    if clearing:
        _clear_effect(scene, targets, name)
        return
    rounds = args.number_option("rounds", None, least=1, most=MOST_ROUNDS)
    until = args.option("until")
    if rounds is None and until is None and _LENGTH_IN_A_NAME.search(name):
        raise args.misread("An effect’s length is given as rounds=N.")
    pairs = args.rest(label=False)
    for character in targets:
        whose = f"{until}:{character.name}" if until and until.casefold() in ("start", "end") else until
        typed = Effect(name, rounds, until=read_until(whose, scene.table) if whose else None)
        _put_on(scene, character, typed, Args(scene.table, args.verb, pairs))


def read_until(text: str, table: Table) -> Until:
    """`end:Elric`. The name may also be one that has only a count in the order of initiative."""
    edge, _, name = (part.strip(' "') for part in text.partition(":"))
    if edge.casefold() not in ("start", "end") or not name:
        raise Misread(_HOW_UNTIL)
    counts = (each for each in turn_order(table) or () if each.id == id_of(name) and not each.hidden)
    whose = next(counts, None) or table.named(name)
    return Until("start" if edge.casefold() == "start" else "end", whose.name)


def _put_on(scene: Scene, character: Character, typed: Effect, args: Args) -> None:
    made = scene.table.rules.system.effect_typed(scene, character, typed, args)
    bonuses, dice = _read_bonuses(scene, character, args)
    made = replace(made, bonuses=made.bonuses | bonuses, dice=made.dice | dice)
    old = next(iter(character.effects_meant(made)), None)
    old = None if old and old.secret_name and scene.is_public else old
    if old:
        adding = made if made.keys else old
        made = replace(made, note=made.note or old.note)
        made = replace(
            made, name=old.true_name, bonuses=adding.bonuses, dice=adding.dice, data=old.data | made.data
        )
    is_secret = not scene.is_public and not character.hidden and (not old or bool(old.secret_name))
    made = replace(begin_effect(scene, character, made, secret=is_secret), name=made.name, secret_name="")
    scene.say(character, Does(": ", ": "), Strong(made.described), ", renewed." if old else ".")
    if character.temp_health in bonuses and character[character.temp_health] > bonuses[character.temp_health]:
        scene.add(
            character.veil(
                " The higher ", character.temp_health, " stays", character.now(character.temp_health), "."
            )
        )
    _point_out_slips(scene, character, [*bonuses, *dice])
    if dice and not scene.table.rules.system.effect_dice:
        by_hand = Typed(f"roll DICE+@{next(iter(dice))}")
        scene.add(" This game’s own rolls do not add those dice, but ", by_hand, " does.")


def _read_bonuses(scene: Scene, character: Character, args: Args) -> tuple[dict[str, int], dict[str, str]]:
    """Those that are numbers, and those that are dice."""
    bonuses, dice, values = {}, {}, args.values()
    if "temp_hp" in values:
        if not scene.table.rules.system.health:
            raise Misread("This game has no damage for temp_hp to absorb.")
        values[character.temp_health] = values.pop("temp_hp")
    for key, value in values.items():
        text = value.casefold().replace("−", "-") if isinstance(value, str) else ""
        if _LENGTH_AS_A_KEY.fullmatch(key) or not (type(value) is int or _BONUS_DICE.fullmatch(text)):
            raise args.misread("An effect takes rounds=N, and bonuses that are whole numbers or dice.")
        if isinstance(value, int):
            bonuses[key] = value
        elif (
            key in character.facts
            and key != character.temp_health
            and not scene.table.rules.system.effect_dice
        ):
            raise Misread(f"This game’s rolls take no dice as a bonus. Give {key} a whole number.")
        else:
            parse_one(text)
            dice[key] = text
    if points := dice.pop(character.temp_health, None):
        bonuses[character.temp_health] = scene.roll(points, character.temp_health, by=character).total
    if bonuses.get(character.temp_health, 0) < 0:
        raise Misread(f"{character.temp_health} cannot be less than 0.")
    return bonuses, dice


def _point_out_slips(scene: Scene, character: Character, keys: Iterable[str]) -> None:
    """A bonus may name a value that the sheet lacks, so a misspelt one would do nothing unnoticed."""
    known = character.seen_by(PUBLIC).facts
    for key in keys:
        if key not in known and (near := slip_for(key, known)):
            scene.say(character.veil(character, " has no ", echo(key), f". Did you mean {near}?"))


def begin_effect(scene: Scene, character: Character, effect: Effect, *, secret: bool = False) -> Effect:
    """One that another brings about lasts through the character's next turn, however late in the round."""
    if secret:
        effect = replace(effect, name=SECRET_EFFECT, secret_name=effect.name)
    is_late = bool(effect.rounds) and character != scene.progress.actor and turn_is_over(character)
    if effect.until and effect.until.edge == "end" and _has_used_turn(scene, effect.until.name):
        effect = replace(effect, until=replace(effect.until, next_turn=True))
    character.affect(begun := replace(effect, from_next_round=is_late))
    return begun


def _has_used_turn(scene: Scene, name: str) -> bool:
    """Whether it is this one's turn, and it has acted or is acting now."""
    character = scene.table.find(name)
    if not character or not is_taking_turn(character):
        return False
    return character == scene.progress.actor or has_acted(character)


def end_effect(scene: Scene, character: Character, name: str | Effect) -> None:
    """End an effect, if the character has it, and say so. A name ends every cause of it."""
    if found := character.effects_meant(name):
        _end(scene, character, found, " ends")


def _end(scene: Scene, character: Character, ended: Sequence[Effect], words: str) -> None:
    """`ended` are causes of one effect."""
    name = ended[0].true_name
    for each in ended:
        character.end_effect(each)
    audience = GMS_ONLY if character.hidden or all(each.secret_name for each in ended) else PUBLIC
    remains = any(not each.secret_name for each in character.effects_meant(name))
    words += ", but it has another cause." if remains else "."
    scene.say(only_for(audience, character, Does("’s ", "’s "), echo(name), words))
    for each in ended:
        follow_rule(scene, scene.table.rules.system.effect_ended, character, each)


def _clear_effect(scene: Scene, targets: list[Character], name: str) -> None:
    if not any(character.effect(name) for character in targets):
        first = targets[0]
        near = slip_for(name.casefold(), [each.name.casefold() for each in first.effects if not first.hidden])
        hint = f" Did you mean {near}?" if near else first.see_sheet
        raise Refused(first, " has no effect ", echo(name), ".", hint)
    for character in targets:
        end_effect(scene, character, name)


def _run_out(scene: Scene, characters: Iterable[Character], is_over: Callable[[Effect], bool]) -> None:
    for character in characters:
        for each in filter(is_over, character.effects):
            # The system may have ended this one along with the last.
            if each in character.effects:
                _end(scene, character, [each], " has run out")


def _bearers(table: Table) -> list[Character]:
    """In any scene."""
    return list(dict.fromkeys([*EFFECTS.holders(table), *SECRET_EFFECTS.holders(table)]))


def _turn_started(scene: Scene, whose: Character) -> None:
    waited, due = Until("end", whose.name, next_turn=True), Until("end", whose.name)
    bearers = _bearers(scene.table)
    for character in bearers:
        character.effects = tuple(
            replace(e, until=due) if e.until == waited else e for e in character.effects
        )
    _run_out(scene, bearers, lambda each: each.until == Until("start", whose.name))


def _turn_ended(scene: Scene, whose: Character) -> None:
    _run_out(scene, _bearers(scene.table), lambda each: each.until == Until("end", whose.name))


def _round_ended(scene: Scene) -> None:
    table = scene.table
    _count_off(scene, table.present, 1)
    known = {each.name for each in (*table.cast, *(turn_order(table) or ()))}
    _run_out(scene, table.present, lambda each: each.until is not None and each.until.name not in known)


def end_with_turns(scene: Scene) -> None:
    """No turn is coming soon, so whatever waits for one runs out."""
    _run_out(scene, scene.table.present, lambda each: each.until is not None)


def count_off_rest(scene: Scene, length: str) -> None:
    _count_off(scene, scene.table.present, ROUNDS_IN_AN_HOUR if length == "short" else maxsize)
    end_with_turns(scene)


def _count_off(scene: Scene, characters: list[Character], rounds: int) -> None:
    for character in characters:
        character.effects = tuple(_older(each, rounds) for each in character.effects)
    _run_out(scene, characters, lambda each: each.rounds == 0)


def _older(effect: Effect, rounds: int) -> Effect:
    if effect.rounds is None:
        return effect
    left = effect.rounds + effect.from_next_round - rounds
    return replace(effect, rounds=max(0, left), from_next_round=False)


FEATURE = Feature([effect], round_ended=_round_ended, turn_started=_turn_started, turn_ended=_turn_ended)
