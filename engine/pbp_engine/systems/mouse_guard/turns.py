"""A session's parts: the GM's Turn and its twists, and the Players' Turn and its checks."""

from dataclasses import replace

from pbp_engine.kit import (
    GM,
    Args,
    Aside,
    Block,
    Character,
    Does,
    Misread,
    Phase,
    Piece,
    Refused,
    Scene,
    Slot,
    Strong,
    Typed,
    Waiting,
    counted,
    everyone,
    listed,
    quote,
    shared,
    verb,
)
from pbp_engine.systems.common import one_or_more
from pbp_engine.systems.mouse_guard.ratings import CONDITIONS, lower

FREE_TEST_USED = Slot("free-test-used", bool, lasts="round")
LAST_TO_TEST = Slot("last-to-test", str, lasts="round")


def tests_left(mouse: Character) -> int:
    return 0 if mouse.npc else mouse["checks"] + (not FREE_TEST_USED.get(mouse))


GM_TURN = Phase("gm-turn", everyone, gm=True, own_action=True, hints=("test SKILL ob=N",), title=GM.shown)
PLAYERS_TURN = Phase(
    "players-turn",
    lambda mouse: tests_left(mouse) > 0,
    own_action=True,
    hints=("test SKILL ob=N", "recover CONDITION", "donate NAME", "pass"),
    title="the Players’ Turn",
)
REWARDS = Phase("rewards", gm=True, own_action=True, hints=("vote mvp|workhorse|roleplay NAME",))


def in_players_turn(mouse: Character) -> bool:
    return mouse.table.phase == PLAYERS_TURN.name


def checks_left(mouse: Character) -> Piece:
    return mouse.veil(f" ({mouse['checks']} left)")


def pay_checks(mouse: Character, price: int, what: str) -> None:
    if mouse["checks"] < price:
        has = mouse.veil(", and ", mouse, f" has {mouse['checks']}")
        raise Refused(
            f"{what} costs {counted(price, 'check')}", has, ". hinder=TRAIT earns them, in the GM’s Turn."
        )
    mouse["checks"] -= price


def take_turn(scene: Scene, mouse: Character, *, will_wait: bool, against_gm: bool = False) -> None:
    """In the Players' Turn the first test is free, the rest cost a check, and the mice take turns.

    A test that was held belongs to the turn in which it was posted.
    """
    turn, now = scene.posted_in, scene.table.phase
    if mouse.npc:
        return
    if turn == REWARDS.name:
        raise Refused("The Players’ Turn is over, and there are no more tests until the next GM’s Turn.")
    if turn != PLAYERS_TURN.name:
        return
    # The GM's side may roll late, but only until the session is over.
    if now != turn and not (against_gm and now == REWARDS.name):
        raise Refused("That test was waiting for a place in the Players’ Turn, which is over.")
    if not tests_left(mouse):
        gift = Typed(f"donate {mouse.typed}")
        raise Refused(mouse, " has had the free test, and has no check for another. A friend can ", gift, ".")
    others = [other for other in scene.table.waiting if other != mouse and tests_left(other)]
    if others and now == turn and LAST_TO_TEST.get(scene) == mouse.name:
        rule = ("No mouse tests twice in a row: ", listed(others, "or"), " goes next.")
        if will_wait:
            raise Waiting(*rule, " Then I will roll this.", on=others[0])
        raise Refused(*rule, " Add the word wait, and I will roll it when your turn comes.")
    if FREE_TEST_USED.get(mouse):
        mouse.spend("checks")
        scene.say(mouse, " spends a check", checks_left(mouse), ".")
    else:
        FREE_TEST_USED.set(mouse, True)
    LAST_TO_TEST.set(scene, mouse.name)
    scene.attend(mouse)


@verb("donate NAME [N]", example="donate Kenzie 2")
def donate(scene: Scene, args: Args) -> None:
    """Give checks to another mouse, in the Players’ Turn."""
    mouse, friend, number = scene.me, args.character(), args.number(1)
    if friend == mouse or friend.npc:
        raise Misread("Checks go to another mouse of the patrol.")
    if not in_players_turn(mouse):
        raise Refused("Checks are donated only in the Players’ Turn.")
    pay_checks(mouse, number, "That gift")
    friend.gain("checks", number)
    scene.attend(mouse)
    checks = counted(number, "check")
    scene.say(mouse, f" donates {checks}", checks_left(mouse), " to ", friend, f" (now {friend['checks']}).")
    scene.note(mouse, f"gave {friend.name} {checks}")


def _pass(scene: Scene, args: Args) -> None:
    """A mouse that has no test left is not waited for, but does no wrong by saying that it is done."""
    if not in_players_turn(scene.me) or scene.me in scene.table.waiting or tests_left(scene.me):
        scene.use_action()
    shared("pass").play(scene, args)


pass_ = replace(
    shared("pass"),
    play=_pass,
    kind="move",
    about="Make no more tests this Players’ Turn, or leave a conflict’s script to your team.",
)


def read_mice(scene: Scene, args: Args) -> list[Character]:
    if scene.table.party_present and not args.has_character() and args.take("all"):
        return scene.table.party_present
    return args.characters()


@verb("condition NAME CONDITION [clear]", gm=True, example="condition Saxon tired")
def condition(scene: Scene, args: Args) -> None:
    """Make a mouse hungry, angry, tired, injured or sick; with clear, well again.
    It takes several names, or all, and several conditions.
    """
    mice, clearing = read_mice(scene, args), args.flag("clear")
    given = one_or_more(args, lambda: args.choice(*CONDITIONS))
    for mouse in mice:
        for each in given:
            mouse[each] = not clearing
        scene.say(
            mouse,
            Does(" is ", " are "),
            "no longer " * clearing,
            listed(Strong(each.title()) for each in given),
            ".",
        )
        scene.note(mouse, "no longer " * clearing + ", ".join(each.title() for each in given))


@verb("deplete NAME [N]", gm=True, example="deplete Saxon")
def deplete(scene: Scene, args: Args) -> None:
    """Lower a mouse’s Resources after a failed test, to 1 at least. Beforehand: deplete=1 on the test."""
    mouse, loss = args.character(), args.number(1)
    mouse.require("resources")
    scene.say(mouse, ": ", lower(mouse, "resources", loss), ".")


@verb("twist TEXT", gm=True, example="twist the cart rolls into the stream")
def twist(scene: Scene, args: Args) -> None:
    """Put on record the turn that a failed test gives the story."""
    scene.say(Strong("A twist: "), quote(args.text()))


def ways_to_save_a_day() -> Block:
    helping = Aside("To save a day, offer help ahead with "), Typed("assist NAME always")
    return helping, Aside(", and add fate-if to a test that you must pass.")
