"""Traits: they help a mouse, or get in its way and earn it checks."""

from pbp_engine.kit import Args, Character, Piece, Refused, Scene, Slot, Strong, Typed, counted, listed, verb
from pbp_engine.systems.mouse_guard.ratings import EDITION, TOP_LEVEL, TRAIT, term, traits
from pbp_engine.systems.mouse_guard.turns import GM_TURN, checks_left, pay_checks

# By edition and level: how many tests a session get a die. None: every test.
DICE_A_SESSION: dict[int, dict[int, int | None]] = {1: {1: 1, 2: None}, 2: {1: 1, 2: 2}}
CHECKS_EARNED = {"hinder": 1, "expose": 2, "concede": 2}
BOOST_PRICE = 3
MOST_USES = 2  # that any level limits it to

DICE_GIVEN = Slot("trait-dice", tuple[str, ...], lasts="session")
REROLLED = Slot("trait-rerolls", tuple[str, ...], lasts="session")
# Uses in private are kept apart, so that a sheet does not give them away.
_IN_SECRET = {
    DICE_GIVEN: Slot("secret-trait-dice", tuple[str, ...], lasts="session"),
    REROLLED: Slot("secret-trait-rerolls", tuple[str, ...], lasts="session"),
}
BOOSTED = Slot("boosted", tuple[str, ...])  # outlasts a stray `session start`, so that it can be taken back


def level(mouse: Character, trait: str) -> int:
    known = traits(mouse)
    if trait not in known:
        has = (" Choose ", listed(known, "or"), ".") if known else ""
        raise Refused(mouse, f" has no trait {trait}.", mouse.veil(has))
    return max(1, min(known[trait], TOP_LEVEL))


def gives_die(mouse: Character, trait: str) -> bool:
    return level(mouse, trait) < TOP_LEVEL


def gives_success(mouse: Character, trait: str) -> bool:
    return level(mouse, trait) == TOP_LEVEL and EDITION.of(mouse) == 2


def used_up(mouse: Character, trait: str, *, openly: bool = False) -> bool:
    slot = _uses(mouse, trait)
    uses = (*(slot.get(mouse) or ()), *(() if openly else _IN_SECRET[slot].get(mouse) or ()))
    allowed = DICE_A_SESSION[EDITION.of(mouse)].get(level(mouse, trait), 1)
    return allowed is not None and uses.count(trait) >= allowed


def _uses(mouse: Character, trait: str) -> Slot[tuple[str, ...]]:
    return DICE_GIVEN if gives_die(mouse, trait) else REROLLED


def use(scene: Scene, mouse: Character, trait: str) -> None:
    """For its die, or at level 3 for its reroll."""
    slot = _uses(mouse, trait) if scene.is_public else _IN_SECRET[_uses(mouse, trait)]
    uses = slot.get(mouse) or ()
    if uses.count(trait) < MOST_USES:
        slot.set(mouse, (*uses, trait))


def check_help(mouse: Character, trait: str) -> None:
    if gives_die(mouse, trait) and used_up(mouse, trait):
        often = "once" if level(mouse, trait) == 1 else "twice"
        raise Refused(f"{trait.title()} is used up: it helps {often} a session. Leave out trait={trait}.")


def check_hindrance(scene: Scene, mouse: Character, trait: str, helping: str) -> None:
    level(mouse, trait)
    if scene.posted_in not in (None, GM_TURN.name):
        raise Refused("Traits earn no checks after the GM’s Turn, so none can be used against you now.")
    if trait == helping:
        raise Refused(f"{trait.title()} cannot both help and hinder one test. Hinder with another trait.")


def use_against(scene: Scene, mouse: Character, trait: str, how: str) -> None:
    earned = mouse.gain("checks", CHECKS_EARNED[how])
    now = mouse.veil(f" (now {mouse['checks']})")
    by = f" by {trait.title()}" * (how != "hinder")  # the pool names a trait that hinders
    scene.say(mouse, f" earns {counted(earned, 'check')}{by}", now, ".")


def why_no_reroll(mouse: Character, trait: str) -> Piece:
    if EDITION.of(mouse) == 2:
        return f"In the second edition no trait rerolls. At level 3, trait={trait} adds a success instead."
    if level(mouse, trait) < TOP_LEVEL:
        return "Only a trait of level 3 rerolls. Three checks buy a level: ", Typed(f"boost {trait}"), "."
    return f"{trait.title()} is used up: it rerolls once a session." if used_up(mouse, trait) else ""


@verb("boost TRAIT", example="boost bold")
def boost(scene: Scene, args: Args) -> None:
    """Spend three checks to raise a trait by a level, until the session ends."""
    mouse, trait = scene.me, term(args.word("a trait"))
    if level(mouse, trait) == TOP_LEVEL:
        raise Refused(f"{trait.title()} is at level {TOP_LEVEL}, and no trait goes higher.")
    pay_checks(mouse, BOOST_PRICE, "A boost")
    mouse[TRAIT + trait] += 1
    BOOSTED.set(mouse, (*(BOOSTED.get(mouse) or ()), trait))
    raised = Strong(f"{trait.title()} {level(mouse, trait)}")
    scene.say(mouse, f" spends {BOOST_PRICE} checks", checks_left(mouse))
    scene.add(mouse.veil(", and is ", raised, " until the session ends"), ".")
    scene.note(mouse, f"boosted {trait.title()}")


def forget_boosts(mouse: Character, keys: set[str]) -> None:
    """A level that the GM has set is for good."""
    BOOSTED.set(mouse, tuple(trait for trait in BOOSTED.get(mouse) or () if TRAIT + trait not in keys))


def renew(scene: Scene, mice: list[Character]) -> None:
    """At a session's end, every trait is fresh and every boost is over."""
    for slot in (*_IN_SECRET, *_IN_SECRET.values()):
        for mouse in filter(slot.get, mice):
            slot.clear(mouse)
    for mouse in filter(BOOSTED.get, mice):
        boosts = BOOSTED.get(mouse) or ()
        for trait in dict.fromkeys(boosts):
            mouse[TRAIT + trait] = max(1, mouse[TRAIT + trait] - boosts.count(trait))
            scene.say(mouse.veil(mouse, f"’s {trait.title()} is back at level {level(mouse, trait)}."))
        BOOSTED.clear(mouse)
