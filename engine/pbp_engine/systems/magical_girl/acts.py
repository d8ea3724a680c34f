"""Acts: declared now, and paid for and played when everyone has declared."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from pbp_engine.kit import POST_AHEAD, Character, Does, NoActionLeft, Piece, Refused, Scene, Slot, Typed
from pbp_engine.systems.common import require_able
from pbp_engine.systems.magical_girl import characters
from pbp_engine.systems.magical_girl.mana import cost_of_magic, pay, require_mana
from pbp_engine.systems.magical_girl.order import DECLARE
from pbp_engine.systems.magical_girl.pools import Pool, pool

MINOR = ("empower", "buff", "debuff")
# These leave her major act free.
EXTRA = ("ensnare", "stop-time")


@dataclass(frozen=True)
class Act:
    verb: str
    targets: tuple[str, ...] = ()
    rolls: str = ""  # the stat that is rolled
    stat: str = ""  # the stat that is raised, lowered or crippled
    amount: int = 0
    choices: tuple[str, ...] = ()  # such as `pocket` and `focused`
    prefer: str = ""  # which set is used
    keep: str = ""  # and which is pocketed
    magic: int = 0  # mana beyond the roll's, to which her school may add
    upkeep: int = 0  # a power's mana, to which it does not


class Phrase(NamedTuple):
    verb: str
    what: Piece
    how: Piece = ""  # left out when the act is played, since its dice show it


@dataclass(frozen=True)
class Rule:
    words: Callable[[Act], Phrase]
    check: Callable[[Character, Act], None]  # refuses: once when declared, and again when played
    play: Callable[[Scene, Character, Act], None]
    peaceful: bool = False  # it may be done outside combat

    def tell(self, act: Act) -> Piece:
        verb, what, how = self.words(act)
        return f"{verb} ", what, how


DECLARED = Slot("declared", tuple[Act, ...], lasts="round")


def declared(girl: Character) -> tuple[Act, ...]:
    return DECLARED.get(girl) or ()


def pool_for(girl: Character, act: Act) -> Pool:
    empowerments = (each for each in declared(girl) if each.verb == "empower" and not each.targets)
    planned = sum(each.amount for each in empowerments if each.stat == act.rolls)
    dice = pool(girl, act.rolls, planned=planned, unaided=act.verb == "killing-blow")
    if act.verb == "barrage":
        return replace(dice, sides=6 if characters.studies(girl, "lightning") else 4)
    return replace(dice, sides=8) if "d8" in act.choices else dice


def _magic(girl: Character, act: Act) -> int:
    return act.magic + (pool_for(girl, act).mana if act.rolls else 0)


def cost(girl: Character, *acts: Act) -> int:
    return cost_of_magic(girl, *(_magic(girl, act) for act in acts)) + sum(act.upkeep for act in acts)


def targets_of(girl: Character, act: Act) -> list[Character]:
    """Those who are still there. Refuses if nobody is."""
    found = (girl.table.find(name) for name in act.targets)
    if present := [target for target in found if target and not target.retired]:
        return present
    raise Refused(" and ".join(act.targets), " is" if len(act.targets) == 1 else " are", " out of the fight.")


def declare(scene: Scene, rule: Rule, act: Act) -> None:
    """Outside the `declare` phase, what is allowed at all is played at once."""
    girl, table = scene.me, scene.table
    scene.finish_reading()
    require_able(girl)
    if not table.in_combat and not rule.peaceful:
        raise Refused("That needs a fight. A GM begins one with ", Typed("combat start"), ".")
    if table.in_combat and table.phase != DECLARE and not scene.is_gm:
        raise NoActionLeft("This round has been played. ", POST_AHEAD)
    if why := _why_not_allowed(girl, act):
        raise NoActionLeft(girl, why, POST_AHEAD)
    rule.check(girl, act)
    if table.phase != DECLARE:
        require_mana(girl, cost(girl, act))
        play(scene, girl, rule, act)
        return
    earlier = declared(girl)
    DECLARED.set(girl, (*earlier, act), secret=DECLARED.is_secret(girl))
    whole = cost(girl, *declared(girl))
    require_mana(girl, whole, "This round’s acts take" if earlier else "That takes")
    # What she has declared in secret may change the price.
    mana = 0 if scene.is_public and DECLARED.is_secret(girl) else cost(girl, act)
    scene.say(
        girl, Does(" will ", " will "), rule.tell(act), girl.veil(f", for {mana} mana") if mana else "", "."
    )
    scene.note(girl, "")  # the summary tells of it once it is played


def _why_not_allowed(girl: Character, act: Act) -> str:
    verbs = [each.verb for each in declared(girl)]
    if act.verb in MINOR:
        return " has declared this round’s one minor act. " if set(verbs) & set(MINOR) else ""
    if act.verb in EXTRA:
        return f" has declared {act.verb} this round. " if act.verb in verbs else ""
    majors = [verb for verb in verbs if verb not in (*MINOR, *EXTRA)]
    second_weapon = majors == [act.verb] == ["attack"] and characters.attacks_a_round(girl) == 2
    return " has declared this round’s major act. " if majors and not second_weapon else ""


def play(scene: Scene, girl: Character, rule: Rule, act: Act) -> None:
    phrase, price = rule.words(act), pay(girl, magic=_magic(girl, act), upkeep=act.upkeep)
    with scene.one_line():
        scene.say(girl, f" {phrase.verb}s ", phrase.what, price)
        rule.play(scene, girl, act)
