"""The rest of a turn: dodging, moving, and a bonus action that is told in words."""

from pbp_engine.kit import Args, Effect, Refused, Scene, Until, end_effect, quote, verb
from pbp_engine.systems.dnd5e import conditions, economy


@verb("dodge")
def dodge(scene: Scene, args: Args) -> None:
    """Dodge, as your action: attacks on you have disadvantage until your next turn."""
    economy.take_action(scene)
    conditions.afflict(scene, scene.me, Effect("dodging", until=Until("start", scene.me.name)))


def _declare(scene: Scene, args: Args, does: str) -> None:
    is_bonus = args.flag("bonus")
    economy.take(scene, "bonus" if is_bonus else "action")
    scene.say(scene.me, f" {does}", ", as a bonus action" * is_bonus, ".")


@verb("dash [bonus]")
def dash(scene: Scene, args: Args) -> None:
    """Dash, as your action or your bonus action. The table judges how far you get."""
    _declare(scene, args, "dashes")


@verb("disengage [bonus]")
def disengage(scene: Scene, args: Args) -> None:
    """Disengage, as your action or your bonus action."""
    _declare(scene, args, "disengages")


@verb("stand")
def stand(scene: Scene, args: Args) -> None:
    """Stand up from prone. It takes half your movement, and no action."""
    me = scene.me
    args.take("up")
    economy.require_able(me)
    economy.require_turn(scene)
    if not me.effect("prone"):
        raise Refused(me, " is not prone.")
    if held := me.effect("grappled") or me.effect("restrained"):
        raise Refused(me, f" is {held.name}, and cannot stand up.")
    end_effect(scene, me, "prone")


@verb("bonus ACTION", example="bonus hide behind the cart")
def bonus(scene: Scene, args: Args) -> None:
    """Declare a bonus action in words, for the GM to judge."""
    words = quote(args.text(), scene.seat)
    economy.take_bonus_action(scene)
    scene.say(scene.me, ", as a bonus action: ", words)
