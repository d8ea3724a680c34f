"""The actions of a character that was made from a stat block, and how often it can take them."""

from collections.abc import Collection, Iterable, Iterator

from pbp_engine.kit import (
    Args,
    Character,
    Misread,
    Outcome,
    Piece,
    Refused,
    Resource,
    Scene,
    Slot,
    Typed,
    counted,
    listed,
)
from pbp_engine.systems.dnd5e import amounts, economy, stats, weapons
from pbp_engine.systems.dnd5e.compendium import index_of
from pbp_engine.systems.dnd5e.compendium.entries import SIZES, Action, Monster, Uses
from pbp_engine.systems.dnd5e.names import ABILITIES, alike, key_of, one_named, spoken

ACTIONS = Slot("stat-block-actions", tuple[Action, ...])
LEGENDARY = "legendary_actions"


def of(character: Character) -> tuple[Action, ...]:
    return ACTIONS.get(character) or ()


def named(words: str, actions: Iterable[Action]) -> Action | None:
    """`claws` is Claw, and `breath` is Fire Breath unless there is another breath."""
    by_index: dict[str, Action] = {}
    for action in actions:
        by_index.setdefault(index_of(action.name).removesuffix("s"), action)
    wanted = index_of(words).removesuffix("s")
    if whole := alike(wanted, by_index):
        return by_index[whole]
    partly = [action for index, action in by_index.items() if f"-{wanted}-" in f"-{index}-"]
    return partly[0] if len(partly) == 1 else None


def find(character: Character, words: str, *, legendary: bool = False) -> Action | None:
    """With no words, its first attack. None if they name a weapon, which is then used as anyone uses it."""
    actions = [action for action in of(character) if action.legendary or not legendary]
    if legendary and not actions:
        raise Misread(character, " has no legendary actions.")
    if not words:
        return next((action for action in actions if action.bonus is not None), None)
    if not actions or (not legendary and alike(index_of(words), weapons.carried(character))):
        return None
    found = named(words, actions)
    if found or (not legendary and weapons.is_known(character, words)):
        return found
    by_index = {index_of(action.name): action for action in actions}
    if several := [index for index in by_index if index_of(words) in index.split("-")]:
        raise Misread("Which one: ", listed(several, "or"), "?")
    return by_index[one_named(words, by_index, "action", character.see_sheet)]


def read_choices(character: Character, args: Args, grip: weapons.Grip) -> tuple[str, ...]:
    """The words that choose other damage."""
    offered = dict.fromkeys(choice for action in of(character) for choice in action.choices)
    by_grip = ("two-handed",) * grip.two_handed + ("ranged",) * grip.thrown
    return (*by_grip, *filter(args.flag, offered))


def as_attack(character: Character, action: Action, choices: Collection[str]) -> weapons.Attack:
    points = character.resource("hp")
    is_bloodied = points is not None and 2 * points.now <= points.most
    chosen = (each for each in action.choices if each in choices or (each == "bloodied" and is_bloodied))
    is_magical = action.magical or "magic-weapons" in stats.words(character, "traits")
    return weapons.Attack(
        action.name.lower(),
        action.bonus or 0,
        action.choices.get(next(chosen, ""), action.damage),
        ranged=action.ranged or "ranged" in choices,
        traits=("magical",) * is_magical + ("spell",) * action.magical,
        save=action.save,
        conditions=action.conditions,
    )


def spares(action: Action, target: Character) -> bool:
    """Whether the target is too big for a hit's conditions and save, or not of the kind that they affect."""
    size = target.text("size").casefold() or "medium"
    kinds = index_of(f"{target.text('type')} {target.text('race')}").split("-")
    is_too_big = action.largest is not None and size in SIZES[SIZES.index(action.largest) + 1 :]
    return is_too_big or any(kind in action.spares for kind in kinds)


def resources(monster: Monster) -> dict[str, Resource]:
    """What its sheet counts."""
    limited = (action.uses for action in monster.actions if action.uses)
    found = {key_of(uses.pool): Resource(uses.count, uses.count, uses.rest) for uses in limited}
    if count := monster.legendary_actions:
        found[LEGENDARY] = Resource(count, count, "tale")
    return found


def spend(character: Character, action: Action) -> None:
    """Its uses, and in a round its legendary actions."""
    if action.legendary and economy.in_rounds(character):
        if character[LEGENDARY] < action.legendary:
            raise Refused(character, " has too few legendary actions left until their next turn.")
        character.spend(LEGENDARY, action.legendary)
    if uses := action.uses:
        if not character[key_of(uses.pool)]:
            recharge = (
                ". It may recharge at their turn, or by ",
                Typed(f"as {character.typed} recharge"),
                ".",
            )
            raise Refused(
                character,
                f"’s {action.name} is spent",
                recharge if uses.recharge else f" until a {uses.rest} rest.",
            )
        character.spend(key_of(uses.pool))


def spent(character: Character) -> list[Uses]:
    """Those that a roll may recharge."""
    limited = dict.fromkeys(action.uses for action in of(character))
    return [uses for uses in limited if uses and uses.recharge and not character[key_of(uses.pool)]]


def roll_recharges(scene: Scene, character: Character) -> None:
    for uses in spent(character):
        is_back = scene.roll("1d6", f"recharge {spoken(uses.pool)}", by=character).total >= (
            uses.recharge or 0
        )
        character.gain(key_of(uses.pool), is_back)
        scene.add(" · ", Outcome("ready" if is_back else "not yet", is_back))
        scene.note(character, "")


def begin_turn(scene: Scene, character: Character) -> None:
    if legendary := character.resource(LEGENDARY):
        character[LEGENDARY] = legendary.most
    if character["hp"] > 0:
        roll_recharges(scene, character)


def described(action: Action) -> str:
    """`Bite (+5, 2d6+3 piercing, DC 13 Strength: prone)`."""
    notes = [
        " + ".join(map(spoken, action.routines[0])) if action.routines else "",
        f"{action.bonus:+}" if action.bonus is not None else "",
        amounts.described(action.damage),
        *(condition.name for condition in action.conditions),
        f"heals {action.healing}" if action.healing else "",
        *_save_notes(action),
        f"recharge {action.uses.recharge}" if action.uses and action.uses.recharge else "",
        counted(action.legendary, "legendary action") if action.legendary else "",
    ]
    inside = ", ".join(filter(None, notes))
    return action.name + f" ({inside})" * bool(inside) + " †" * action.partial


def _save_notes(action: Action) -> Iterator[str]:
    if save := action.save:
        suffered = [amounts.described(save.damage), *(condition.name for condition in save.conditions)]
        on_failure = " and ".join(filter(None, suffered))
        abilities = " or ".join(ABILITIES[ability] for ability in save.abilities)
        yield f"DC {save.dc} {abilities}" + f": {on_failure}" * bool(on_failure) + " or half" * save.half


def lines(actions: Collection[Action]) -> Iterator[tuple[Piece, ...]]:
    """For a sheet."""
    if actions:
        yield ("Actions: ", " · ".join(map(described, actions)))
    if any(action.partial for action in actions):
        yield ("† What is not shown of it is left to the GM.",)
