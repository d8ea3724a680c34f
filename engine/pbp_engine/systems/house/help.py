"""How a house system's moves explain themselves."""

from pbp_engine.systems.house.ruleset import PLAIN_DICE, Consequences, Move, Outcome

MOST_SPELLED_OUT = 6
_WHOM = {"self": "you", "target": "the target"}
_CHANGES = {
    "damage": "{amount} damage to {whom}",
    "heal": "{amount} healing for {whom}",
    "gain": "{key} up by {amount} for {whom}",
    "lose": "{key} down by {amount} for {whom}",
    "set": "{key} set to {amount} for {whom}",
}


def usage(move: Move) -> str:
    choice = "|".join(move.choose) if len(move.choose) <= MOST_SPELLED_OUT else "WHICH"
    parts = (move.name, choice, "NAME" * move.needs_target, *(f"[{key}=N]" for key in move.numbers))
    return " ".join(filter(None, parts))


def about(move: Move) -> str:
    """The file's own words, then the rule as the bot understands it."""
    rule = []
    if len(move.choose) > MOST_SPELLED_OUT:
        rule.append(f"Choose from {', '.join(move.choose)}.")
    rule += [f"Unless you say, {key} is {usual}." for key, usual in move.numbers.items()]
    rule += [f"It costs {_plain(price)} {key}." for key, price in move.cost.items()]
    rule += [f"It belongs to the phase {' or '.join(move.phases)}."] * bool(move.phases)
    if move.roll:
        rule.append(f"Roll {_plain(move.roll)}.")
        outcomes = move.outcomes.values()
        rule += [f"{_condition(each)}: {each.name}{_effects(each, ' ({})')}." for each in outcomes]
    rule.append(_effects(move, "Always: {}."))
    if move.roll:
        advantage = ", and adv or dis" if PLAIN_DICE.fullmatch(move.roll) else ""
        rule.append(f"You may add +1 or -1{advantage}.")
        rule += [f"Each assist is worth {move.assist}."] * bool(move.assist)
    first = move.about or (f"Roll {_plain(move.roll)}." if move.roll else move.text or "A move.")
    return "\n".join([first, *(line for line in rule if line != first)])


def _plain(formula: str) -> str:
    return formula.replace("@target.", "the target’s ").replace("@chosen", "your choice").replace("@", "")


def _condition(outcome: Outcome) -> str:
    parts = [f"natural {' or '.join(map(str, outcome.natural))}"] * bool(outcome.natural)
    parts += [f"at least {_plain(outcome.at_least)}"] if outcome.at_least else []
    parts += [f"at most {_plain(outcome.at_most)}"] if outcome.at_most else []
    return (" and ".join(parts) or "otherwise").capitalize()


def _effects(consequences: Consequences, frame: str) -> str:
    told = [
        _CHANGES[how].format(whom=_WHOM[whom], key=key, amount=_plain(amount))
        for whom, how, key, amount in consequences.changes()
    ]
    told += [f"{effect.name} on {_WHOM[whom]}" for whom, effect in consequences.effects()]
    return frame.format("; ".join(told)) if told else ""
