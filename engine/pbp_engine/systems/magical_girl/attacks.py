"""Attacks and barrages: the sets that they use, the pocket, and crippling."""

from itertools import permutations

from pbp_engine.kit import Args, Character, Misread, Piece, Refused, Scene, Slot, Strong, Typed, listed, verb
from pbp_engine.systems.magical_girl import characters, defence, powers, wounds
from pbp_engine.systems.magical_girl.acts import Act, Phrase, Rule, declare, declared, pool_for, targets_of
from pbp_engine.systems.magical_girl.pools import tell_sets, throw
from pbp_engine.systems.magical_girl.sets import Blow, Set, sets_in, to_pocket

FOCUS_MANA = 1
BARRAGE_USES = 2

FOCUSED_IN = Slot("focused-in", int, lasts="combat")
TO_BE_CRIPPLED = Slot("to-be-crippled", tuple[str, ...], lasts="combat")


def read_attack(args: Args) -> Act:
    choices = tuple(word for word in ("pocket", "focused", "d8", "improvised") if args.flag(word))
    targets = tuple(target.name for target in args.characters())
    return Act(
        "attack",
        targets,
        rolls=args.choice(*characters.COMBAT_STATS),
        stat=args.option("cripple", *characters.STATS) or "",
        choices=choices,
        prefer=args.option("prefer", "width", "height") or "",
        upkeep=FOCUS_MANA * ("focused" in choices),
    )


@verb(
    "attack NAME… str|vit|mag|agi [pocket] [cripple=STAT] [focused] [d8] [prefer=width|height] [improvised]",
    kind="action",
    example="attack Ghoul str cripple=agi",
)
def attack(scene: Scene, args: Args) -> None:
    """Declare an attack with STR, VIT, AGI or MAG. Its best set is the damage, if the defence leaves it.
    pocket adds your pocket set, and cripple= spends a second set on lowering a stat for the next round.
    focused is a power; d8 and several targets are for fire magic. With two weapons, attack twice in one post,
    each with its own stat, or bash or throw one with improvised.
    """
    girl, act = scene.me, read_attack(args)
    if "pocket" in act.choices and not characters.pocket_of(girl):
        raise Refused(girl, "’s pocket is empty: it takes a spare set from an attack. Leave out pocket.")
    declare(scene, ATTACK, act)


def read_barrage(args: Args) -> Act:
    stat = args.choice(*characters.COMBAT_STATS)
    return Act("barrage", tuple(target.name for target in args.characters()), rolls=stat)


@verb("barrage STAT NAME…", kind="action", example="barrage agi Imp Ghoul")
def barrage(scene: Scene, args: Args) -> None:
    """A power: attack several foes with d4s, each set serving for two of them.
    The best set goes to the first two that you name, and so on.
    """
    declare(scene, BARRAGE, read_barrage(args))


def check_any_attack(girl: Character, act: Act) -> None:
    if girl.name in act.targets:
        raise Misread("Nobody attacks herself. Name a foe.")
    if act.rolls == "mag" and not characters.school_of(girl).attacks:
        school = girl.text("school").capitalize()
        way = Typed("empower")
        raise Refused(f"{school} magic cannot attack by itself. Use str, vit or agi, and ", way, ".")
    powers.require_free_to_attack(girl)
    targets_of(girl, act)


def _check_attack(girl: Character, act: Act) -> None:
    check_any_attack(girl, act)
    fire = act.rolls == "mag" and characters.studies(girl, "fire")
    if len(act.targets) > 1 and not fire:
        raise Refused("An attack has one target, unless it is fire magic or a ", Typed("barrage"), ".")
    if "d8" in act.choices and not fire and pool_for(girl, Act("attack", rolls=act.rolls)).sides != 8:
        raise Refused("Only fire magic, lightning magic and what lightning empowers roll d8. Leave out d8.")
    if "focused" in act.choices:
        characters.require_power(girl, "focused-assault")
        last, now = FOCUSED_IN.get(girl), girl.table.round or 0
        if last in (now - 1, now) or any("focused" in other.choices for other in declared(girl)):
            raise Refused("A focused assault cannot follow another. Leave out focused this round.")
    for first in (other for other in declared(girl) if other.verb == "attack"):
        _check_weapons(girl, first, act)


def _check_weapons(girl: Character, first: Act, second: Act) -> None:
    weapons = characters.weapons_of(girl)
    if not any(_suits(girl, a, first) and _suits(girl, b, second) for a, b in permutations(weapons, 2)):
        stats = listed(f"{weapon} with {characters.WEAPON_STATS[weapon].upper()}" for weapon in weapons)
        raise Refused("Each weapon rolls its own stat: ", stats, ". To bash or throw one, add improvised.")


def _suits(girl: Character, weapon: str, act: Act) -> bool:
    improvised = "improvised" in act.choices and act.rolls in ("str", "agi")
    return act.rolls == characters.WEAPON_STATS[weapon] or improvised or characters.has(girl, "dual-weapon")


def _check_barrage(girl: Character, act: Act) -> None:
    characters.require_power(girl, "barrage")
    check_any_attack(girl, act)


def _tell_attack(act: Act) -> Phrase:
    notes = {"pocket": "the pocket set", "focused": "a focused assault", "d8": "d8s"}
    means = [act.rolls.upper(), *(notes[choice] for choice in act.choices if choice in notes)]
    cripple = f", to cripple {act.stat.upper()}" if act.stat else ""
    return "attack", (listed(map(Strong, act.targets)), " with ", listed(means), cripple)


def sets_used(girl: Character, act: Act) -> int:
    """How many deal damage to one target."""
    both = act.verb == "attack" and characters.fights_with_both_hands(girl) and _suits(girl, "fists", act)
    return 2 if both else 1


def blow_of(girl: Character, act: Act, sets: list[Set]) -> Blow:
    count = sets_used(girl, act)
    return Blow(
        tuple(sets[:count]),
        crippling=next(iter(sets[count:]), None),
        focused="focused" in act.choices,
        enhanced=characters.has(girl, "enhanced-weapon"),
        by_width=characters.DAMAGE.of(girl) == "width",
    )


def negation_against(girl: Character, act: Act, target: Character) -> int:
    ghostly = characters.studies(girl, "spirit") and pool_for(girl, act).empowered
    return 0 if ghostly else characters.negation(target)


def roll_attack(scene: Scene, girl: Character, act: Act, wanted: int) -> list[Set]:
    """The sets that it uses, best first. The pocket gives and takes."""
    faces = throw(scene, girl, pool_for(girl, act))
    pocket = characters.pocket_of(girl) if "pocket" in act.choices else None
    used = sets_in((*faces, *(pocket.faces if pocket else ())), act.prefer)[:wanted]
    heights = [each.height for each in used]
    spare = [each for each in sets_in(faces) if each.height not in heights]
    scene.add(": ")
    if pocket and pocket.height in heights:
        girl["pocket"] = ""
        scene.add(f"with the pocket’s {pocket}, ")
    scene.add(tell_sets(girl, used, spare), ".")
    has_room = not characters.pocket_of(girl) and "duplicate_of" not in girl
    if has_room and (kept := to_pocket(spare, girl["luk"])):
        girl["pocket"] = str(kept)
        scene.add(girl.veil(f" The pocket takes {kept}."))
    return used


def _play_attack(scene: Scene, girl: Character, act: Act) -> None:
    if "focused" in act.choices:
        FOCUSED_IN.set(girl, scene.table.round)
    sets = roll_attack(scene, girl, act, sets_used(girl, act) + bool(act.stat))
    _strike_all(scene, girl, act, [(target, sets) for target in targets_of(girl, act)])


def _play_barrage(scene: Scene, girl: Character, act: Act) -> None:
    targets = targets_of(girl, act)
    sets = roll_attack(scene, girl, act, -(-len(targets) // BARRAGE_USES))
    shares = [(target, sets[place // BARRAGE_USES :][:1]) for place, target in enumerate(targets)]
    _strike_all(scene, girl, act, shares)


def _strike_all(scene: Scene, girl: Character, act: Act, shares: list[tuple[Character, list[Set]]]) -> None:
    # A duplicate vanishes when its original falls, perhaps to this same attack.
    results = [_strike(scene, girl, act, *share) for share in shares if scene.table.find(share[0].name)]
    outcomes = [outcome for _, outcome in results]
    best = next(outcome for outcome in ("hit", "blocked", "miss") if outcome in outcomes)
    scene.result(sum(dealt for dealt, _ in results), best)


def _strike(scene: Scene, girl: Character, act: Act, target: Character, sets: list[Set]) -> tuple[int, str]:
    if not sets:
        scene.say(Strong("Miss"), ": nothing reaches ", target, ".")
        scene.note(girl, f"missed {target.name}")
        return 0, "miss"
    blow = blow_of(girl, act, sets)
    clash = defence.defend_against(scene, target, defence.defence_pool(target, girl, act.rolls), blow)
    if not clash.through:
        scene.say(Strong("Blocked"), ": no set gets through to ", target, ".")
        scene.note(girl, f"was blocked by {target.name}")
        return 0, "blocked"
    worth = " + ".join(f"{blow.worth(each)} ({each})" for each in clash.through)
    working = worth, f" + {sum(each.width for each in clash.through)} enhanced weapon" * blow.enhanced
    dealt = hit(scene, girl, target, blow.damage(clash.through), working, negation_against(girl, act, target))
    if act.stat and characters.is_conscious(target):
        _cripple(scene, target, act.stat, blow, cripples=clash.cripples)
    return dealt, "hit"


def hit(scene: Scene, girl: Character, target: Character, damage: int, working: Piece, negation: int) -> int:
    dealt = wounds.take_hit(scene, target, damage, working, negation=negation)
    scene.note(girl, f"hit {target.name} for {dealt}")
    if powers.stage_of(target) > 1:
        powers.break_hold(scene, target)
    return dealt


def _cripple(scene: Scene, target: Character, stat: str, blow: Blow, *, cripples: bool) -> None:
    if cripples:
        TO_BE_CRIPPLED.set(target, tuple(dict.fromkeys((*(TO_BE_CRIPPLED.get(target) or ()), stat))))
        loss = f"{stat.upper()} −{characters.CRIPPLE.of(scene)} next round."
        scene.say(f"The {blow.crippling} ", Strong("cripples"), " ", target, ": ", loss)
    elif not blow.crippling:
        scene.say("There is no set left to cripple with.")


ATTACK = Rule(_tell_attack, _check_attack, _play_attack)
BARRAGE = Rule(
    lambda act: ("loose", ("a barrage at ", listed(map(Strong, act.targets)), f" with {act.rolls.upper()}")),
    _check_barrage,
    _play_barrage,
)
