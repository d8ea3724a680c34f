"""A turn's action with its extra attacks, its bonus action and its reaction. Only rounds count them."""

from pbp_engine.kit import Character, NoActionLeft, Refused, Scene, Slot, Until, end_effect, is_taking_turn
from pbp_engine.systems.dnd5e import conditions, stats

ATTACKS_LEFT = Slot("attacks-left", int, lasts="phase")
EXTRA_ACTIONS = Slot("extra-actions", int, lasts="round")
BONUS_ACTION_TAKEN = Slot("bonus-action", bool, lasts="round")
REACTION_TAKEN = Slot("reaction", bool, lasts="tale")  # until its next turn starts


def in_rounds(character: Character) -> bool:
    return character.table.scene_of(character).round is not None


def require_able(character: Character) -> None:
    if why := character.unable or conditions.incapacitated(character):
        raise Refused(character, f" is {why}, and cannot act.")


def require_turn(scene: Scene) -> None:
    """A GM may act for anyone at any time."""
    me = scene.me
    if in_rounds(me) and not scene.is_gm and not is_taking_turn(me):
        raise NoActionLeft("It is not ", me, "’s turn. To post ahead, put queue before the command.")


def _begin_acting(scene: Scene) -> None:
    """Where no turns are counted, what lasts until a character's turn lasts until it next acts."""
    require_able(scene.me)
    for bearer in scene.table.cast if not in_rounds(scene.me) else ():
        for effect in bearer.effects:
            if effect.until == Until("start", scene.me.name):
                end_effect(scene, bearer, effect)


def take_action(scene: Scene) -> None:
    _begin_acting(scene)
    scene.use_action()


def take_attack(scene: Scene) -> None:
    """One that is left of its Attack action, or else a new action."""
    me = scene.me
    _begin_acting(scene)
    left = ATTACKS_LEFT.get(me)
    if not left:
        scene.use_action()
    if in_rounds(me):
        ATTACKS_LEFT.set(me, (left or stats.attacks(me)) - 1 or None)


def return_attack(character: Character) -> None:
    """Its target fell before it was made."""
    if in_rounds(character):
        ATTACKS_LEFT.set(character, (ATTACKS_LEFT.get(character) or 0) + 1)


def take_bonus_action(scene: Scene) -> None:
    me = scene.me
    require_able(me)
    require_turn(scene)
    if BONUS_ACTION_TAKEN.get(me):
        raise NoActionLeft(me, " has taken a bonus action this turn.")
    if in_rounds(me):
        BONUS_ACTION_TAKEN.set(me, True)


def take(scene: Scene, cost: str | None) -> None:
    """An action, a bonus action or a reaction. Any other cost takes nothing."""
    if cost == "action":
        take_action(scene)
    elif cost == "bonus":
        take_bonus_action(scene)
    elif cost == "reaction":
        take_reaction(scene.me)


def has_reaction(character: Character) -> bool:
    is_spent = in_rounds(character) and REACTION_TAKEN.get(character)
    return not (is_spent or character.unable or conditions.incapacitated(character))


def take_reaction(character: Character) -> None:
    require_able(character)
    if not has_reaction(character):
        raise Refused(character, " has no reaction left until their next turn.")
    if in_rounds(character):
        REACTION_TAKEN.set(character, True)
