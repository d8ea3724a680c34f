"""Rolls that are made at once: a stat's, and fate's."""

from pbp_engine.kit import Args, Character, Refused, Scene, Strong, shared, verb
from pbp_engine.systems.common import require_able
from pbp_engine.systems.magical_girl import characters
from pbp_engine.systems.magical_girl.acts import pay, require_mana
from pbp_engine.systems.magical_girl.pools import pool, roll_for_set


@verb("roll STAT", "roll DICE", "roll all DICE", example="roll agi")
def roll(scene: Scene, args: Args) -> None:
    """Roll a stat’s dice at once, and succeed with any set. MAG costs its mana.
    Plain dice work too: roll 1d20+5.
    """
    if args.peek() in characters.STATS:
        _check(scene, scene.me, args.key(), " ".join(args.words()))
    else:
        shared("roll").play(scene, args)


@verb("fate")
def fate(scene: Scene, args: Args) -> None:
    """Roll your Luck against the unexpected. It cannot save a failed attack."""
    _check(scene, scene.me, "luk", "")


def _check(scene: Scene, girl: Character, stat: str, label: str) -> None:
    if stat != "luk":
        require_able(girl)
    elif "duplicate_of" in girl:
        raise Refused("A duplicate has no fate of its own to roll.")
    dice = pool(girl, stat)
    mana = characters.mana_cost(girl, dice.mana)
    require_mana(girl, mana)
    scene = scene.labelled(label)
    best = roll_for_set(scene, girl, dice, "fate, with " if stat == "luk" else "", pay(girl, mana))
    scene.add(". ", Strong("Success" if best else "Fail"), ".")
    scene.note(girl, f"{'fate' if stat == 'luk' else stat.upper()} ({best or 'fail'})")
