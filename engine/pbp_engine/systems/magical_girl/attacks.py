"""Attacks and barrages: the sets that they use, the pocket, and crippling."""

from dataclasses import replace

from pbp_engine.kit import Args, Character, Misread, Refused, Scene, Slot, Strong, Typed, listed, verb
from pbp_engine.systems.common import added
from pbp_engine.systems.magical_girl import characters, defence, stealth, tentacles, weapons, wounds
from pbp_engine.systems.magical_girl.acts import Act, Phrase, Rule, declare, declared, pool_for, targets_of
from pbp_engine.systems.magical_girl.pools import BLOCKED, MISS, tell_sets, throw
from pbp_engine.systems.magical_girl.sets import PREFERENCES, Blow, Set, sets_in, to_pocket

FOCUS_MANA = 1
BARRAGE_USES = 2

FOCUSED_IN = Slot("focused-in", int, lasts="combat")
TO_BE_CRIPPLED = Slot("to-be-crippled", tuple[str, ...], lasts="combat")


def with_choice_of_sets(args: Args, act: Act) -> Act:
    """Said beforehand, so that nobody waits for her to look at the dice."""
    return replace(
        act,
        choices=(*act.choices, *["pocket"] * args.flag("pocket")),
        prefer=args.option("prefer", *PREFERENCES) or "",
        keep=args.option("keep", *PREFERENCES, "none") or "",
    )


def declare_attack(scene: Scene, rule: Rule, act: Act) -> None:
    girl = scene.me
    if "pocket" in act.choices and not characters.pocket_of(girl):
        raise Refused(girl, "’s pocket is empty: it takes a spare set from an attack. Leave out pocket.")
    declare(scene, rule, act)


def read_attack(girl: Character, args: Args) -> Act:
    choices = tuple(word for word in ("focused", "d8", "improvised") if args.flag(word))
    act = with_choice_of_sets(
        args, Act("attack", choices=choices, upkeep=FOCUS_MANA * ("focused" in choices))
    )
    return replace(
        act,
        targets=tuple(target.name for target in args.characters()),
        rolls=weapons.read_attack_stat(girl, args),
        stat=args.option("cripple", *characters.STATS) or "",
    )


@verb(
    "attack NAME… str|vit|mag|agi [pocket] [cripple=STAT] [prefer=SET] [keep=SET]",
    kind="action",
    example="attack Ghoul str cripple=agi",
)
def attack(scene: Scene, args: Args) -> None:
    """Declare an attack with STR, VIT, AGI or MAG. Its best set is the damage, if the defence leaves it.
    prefer= chooses the set to use, and keep= the one to pocket: best, width, height, weakest or a face.
    pocket adds your pocket set, and cripple= spends a second set on lowering a stat for the next round.
    focused is a power; d8 and several targets are for fire magic. A weapon rolls its own stat, unless you
    bash or throw it with improvised. With two weapons, attack twice in one post.
    """
    act = read_attack(scene.me, args)
    weapons.check_one_attack(scene.me, act)
    declare_attack(scene, ATTACK, act)


def read_barrage(girl: Character, args: Args) -> Act:
    act, stat = with_choice_of_sets(args, Act("barrage")), characters.read_stat(args)
    return replace(act, targets=tuple(target.name for target in args.characters()), rolls=stat)


@verb("barrage STAT NAME… [pocket]", kind="action", example="barrage agi Imp Ghoul")
def barrage(scene: Scene, args: Args) -> None:
    """A power: attack several foes with d4s, each set serving for two of them.
    The best set goes to the first two that you name, and so on. It takes prefer= and keep= too.
    """
    declare_attack(scene, BARRAGE, read_barrage(scene.me, args))


def check_any_attack(girl: Character, act: Act) -> None:
    if girl.name in act.targets:
        raise Misread("Nobody attacks herself. Name a foe.")
    if act.rolls == "mag" and not (
        characters.school_of(girl).attacks or "mystic" in characters.weapons_of(girl)
    ):
        school = girl.text("school").capitalize()
        way = Typed("empower")
        raise Refused(f"{school} magic cannot attack by itself. Use str, vit or agi, and ", way, ".")
    tentacles.require_free_to_attack(girl)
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
        weapons.check_two_attacks(girl, first, act)


def _check_barrage(girl: Character, act: Act) -> None:
    characters.require_power(girl, "barrage")
    check_any_attack(girl, act)


def _tell_attack(act: Act) -> Phrase:
    notes = {"pocket": "the pocket set", "focused": "a focused assault", "d8": "d8s"}
    means = [act.rolls.upper(), *(notes[choice] for choice in act.choices if choice in notes)]
    cripple = f", to cripple {act.stat.upper()}" if act.stat else ""
    return Phrase("attack", listed(act.targets), (" with ", listed(means), cripple))


def sets_used(girl: Character, act: Act) -> int:
    """How many deal damage to one target."""
    both = (
        act.verb == "attack" and characters.fights_with_both_hands(girl) and weapons.suits(girl, "fists", act)
    )
    return 2 if both else 1


def blow_of(girl: Character, act: Act, sets: list[Set]) -> Blow:
    count = sets_used(girl, act)
    return Blow(
        tuple(sets[:count]),
        crippling=next(iter(sets[count:]), None),
        focused="focused" in act.choices,
        enhanced=characters.has(girl, "enhanced-weapon")
        and (act.rolls != "mag" or weapons.is_armed(girl, act)),
        by_width=characters.DAMAGE.of(girl) == "width",
        multiplier=stealth.multiplier(girl),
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
    scene.add(" · ")
    if pocket and pocket.height in heights:
        girl["pocket"] = ""
        scene.add(f"with the pocket’s {pocket}, ")
    scene.add(tell_sets(used))
    _fill_pocket(scene, girl, act, spare)
    return used


def _fill_pocket(scene: Scene, girl: Character, act: Act, spare: list[Set]) -> None:
    """A full pocket is changed only if she has said what to keep."""
    if act.keep == "none" or "duplicate_of" in girl or (characters.pocket_of(girl) and not act.keep):
        return
    if kept := to_pocket(spare, girl["luk"], act.keep):
        girl["pocket"] = str(kept)
        scene.add(girl.veil(f", pockets {kept}"))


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
    stealth.come_into_view(girl)
    scene.result(sum(dealt for dealt, _ in results), best)


def _strike(scene: Scene, girl: Character, act: Act, target: Character, sets: list[Set]) -> tuple[int, str]:
    if not sets:
        scene.say(MISS, (" on ", target) * (len(act.targets) > 1))
        scene.note(girl, f"missed {target.name}")
        return 0, "miss"
    blow = blow_of(girl, act, sets)
    clash = defence.defend_against(scene, target, defence.defence_pool(target, girl, act.rolls), blow)
    if not clash.through:
        scene.say(BLOCKED)
        scene.note(girl, f"was blocked by {target.name}")
        return 0, "blocked"
    terms = [" + ".join(str(blow.worth(each)) for each in clash.through)]
    terms += [added(sum(each.width for each in clash.through), "enhanced weapon")] * blow.enhanced
    harm = wounds.Harm(blow.damage(clash.through), "".join(terms), blow.multiplier)
    dealt = hit(scene, girl, target, harm, negation_against(girl, act, target))
    if act.stat and characters.is_conscious(target):
        _cripple(scene, target, act.stat, blow, cripples=clash.cripples)
    return dealt, "hit"


def hit(scene: Scene, girl: Character, target: Character, harm: wounds.Harm, negation: int) -> int:
    dealt = wounds.take_hit(scene, target, harm, negation=negation)
    scene.note(girl, f"hit {target.name} for {dealt}")
    if tentacles.stage_of(target) > 1:
        tentacles.break_hold(scene, target)
    return dealt


def _cripple(scene: Scene, target: Character, stat: str, blow: Blow, *, cripples: bool) -> None:
    if cripples:
        TO_BE_CRIPPLED.set(target, tuple(dict.fromkeys((*(TO_BE_CRIPPLED.get(target) or ()), stat))))
        scene.say(Strong("crippled"), f": {stat.upper()} −{characters.CRIPPLE.of(scene)} next round")
    elif not blow.crippling:
        scene.say("no set to cripple with")


ATTACK = Rule(_tell_attack, _check_attack, _play_attack)
BARRAGE = Rule(
    lambda act: Phrase("loose", ("a barrage at ", listed(act.targets)), f" with {act.rolls.upper()}"),
    _check_barrage,
    _play_barrage,
)
