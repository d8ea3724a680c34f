"""The GM's Turn and the Players' Turn, and the checks that one earns and the other spends."""

from dataclasses import replace

from pbp_engine.kit import (
    Args,
    Character,
    Misread,
    Phase,
    Piece,
    Refused,
    Scene,
    Slot,
    Typed,
    Waiting,
    counted,
    everyone,
    listed,
    shared,
    verb,
)

FREE_TEST_USED = Slot("free-test-used", bool, lasts="round")
LAST_TO_TEST = Slot("last-to-test", str, lasts="round")


def tests_left(mouse: Character) -> int:
    return 0 if mouse.npc else mouse["checks"] + (not FREE_TEST_USED.get(mouse))


GM_TURN = Phase("gm-turn", everyone, gm=True, own_action=True, hints=("test SKILL ob=N", "assist NAME"))
PLAYERS_TURN = Phase(
    "players-turn",
    lambda mouse: tests_left(mouse) > 0,
    own_action=True,
    hints=("test SKILL ob=N", "recover CONDITION", "donate NAME", "pass"),
)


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


def take_turn(scene: Scene, mouse: Character, *, will_wait: bool) -> None:
    """In the Players' Turn the first test is free, the rest cost a check, and the mice take turns."""
    if will_wait and scene.deferred and not in_players_turn(mouse):
        raise Refused("That test was waiting for a place in the Players’ Turn, and this is not it.")
    if mouse.npc or not in_players_turn(mouse):
        return
    if not tests_left(mouse):
        gift = Typed(f"donate {mouse.typed}")
        raise Refused(mouse, " has had the free test, and has no check for another. A friend can ", gift, ".")
    others = [other for other in scene.table.waiting if other != mouse and tests_left(other)]
    if others and LAST_TO_TEST.get(scene) == mouse.name:
        rule = ("No mouse tests twice in a row: ", listed(others, "or"), " goes next.")
        if will_wait:
            raise Waiting(*rule, " Then I will roll this.")
        raise Refused(*rule, " Add the word wait, and I will roll it when your turn comes.")
    if FREE_TEST_USED.get(mouse):
        mouse.spend("checks")
        scene.say(mouse, " spends a check", checks_left(mouse), ".")
    else:
        FREE_TEST_USED.set(mouse, True)
        scene.say(mouse, " takes the free test.")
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
