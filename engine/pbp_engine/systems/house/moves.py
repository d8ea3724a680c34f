"""Playing a house system's move."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pbp_engine import kit
from pbp_engine.kit import Args, Aside, Block, Character, NoActionLeft, Piece, Refused, Scene, Slot, Typed
from pbp_engine.systems.common import require_able
from pbp_engine.systems.house.attempts import MADE, Attempt, Terms, Throws, attempts_at
from pbp_engine.systems.house.consequences import Aftermath, pay
from pbp_engine.systems.house.input_format import Kind
from pbp_engine.systems.house.move_format import Move
from pbp_engine.systems.house.reading import read_terms
from pbp_engine.systems.house.ruleset import Ruleset
from pbp_engine.systems.house.sheets import HouseSheets
from pbp_engine.systems.house.steps import Roller, check_formulas
from pbp_engine.systems.house.triggers import watch_edges


@dataclass(frozen=True)
class LastRoll:
    """Kept only of a move that another amends."""

    move: str
    seen_by: tuple[int, ...] | None  # the players who saw it, if it was not public
    terms: Terms
    throws: Throws  # of every step
    fixed: tuple[str, ...]  # the steps that were rolled or amended. The others are worked out again
    rolled: dict[str, int] = field(default_factory=dict)  # for its consequences
    amended: tuple[str, ...] = ()  # by these moves


MOST_NAMED = 6
LAST_ROLL = Slot("house-roll", LastRoll, lasts="round", words=True)


def _open_roll(bring_about: Callable[[], None] = lambda: None) -> kit.Amendable[int]:
    """What is brought about through this can be taken back. It holds the number of amendments."""
    return kit.Amendable("roll", int, lambda scene, character, amendments: bring_about())


def read_attempts(scene: Scene, args: Args, ruleset: Ruleset, move: Move) -> list[Attempt]:
    actor = scene.character if scene.is_gm and not ruleset.needs_character(move) else scene.me
    return attempts_at(scene, ruleset, move, actor, read_terms(scene, args, ruleset, move))


def play_move(scene: Scene, args: Args, system: HouseSheets, move: Move) -> None:
    ruleset = system.ruleset
    attempts = read_attempts(scene, args, ruleset, move)
    first = attempts[0]
    for character in filter(None, (first.actor, *(each.target for each in attempts))):
        system.top_up(character)
    actions_left = _take_turn(scene, ruleset, move, first.actor) if first.actor else []
    with scene.one_line():
        paid = _amend(scene, system, move, first) if move.amends else _make(scene, system, move, attempts)
        scene.show([*paid, *actions_left])


def _take_turn(scene: Scene, ruleset: Ruleset, move: Move, actor: Character) -> list[Block]:
    """With several actions a round, the turn is over with the last. Returns what to say of those left."""
    table, made = scene.table, MADE.get(actor) or ()
    if move.phases and table.phase in ruleset.phases and table.phase not in move.phases and not actor.npc:
        phases = kit.listed(move.phases, "or")
        raise NoActionLeft(f"{move.name} belongs to the phase ", phases, f", and this is {table.phase}.")
    is_counted = move.action and ruleset.actions != 1
    if table.round and (is_counted or "repeats" in move.names):
        MADE.set(actor, (*made, move.name))
    if not is_counted:
        return []
    require_able(actor, "act")
    left = 0
    if isinstance(ruleset.actions, int) and table.round:
        used = sum(ruleset.moves[name].action for name in made if name in ruleset.moves)
        left = ruleset.actions - used - move.action
        is_free = scene.progress.answer and scene.progress.answer.called
        if left < 0 and not is_free:
            spent = f" has used {used} of this round’s {ruleset.actions} actions. "
            raise NoActionLeft(actor, spent, kit.POST_AHEAD)
        if table.in_combat and actor not in table.waiting and not (is_free or scene.is_gm or scene.deferred):
            raise NoActionLeft("It is not ", actor, "’s turn. ", kit.POST_AHEAD)
    if left > 0:
        scene.attend(actor)
        return [(Aside(f"{kit.counted(left, 'action')} left"),)]
    with suppress(NoActionLeft):
        scene.use_action()
    return []


def _refuse_if_forbidden(move: Move, attempt: Attempt) -> None:
    for refusal in move.refuse:
        if attempt.scope.holds(refusal.when):
            raise Refused(refusal.text)
    check_formulas(attempt)


def _title(scene: Scene, move: Move, attempt: Attempt) -> Piece:
    helpers = attempt.actor.take_help() if move.assist and attempt.actor else []
    things = [attempt.terms.values[key] for key, each in move.inputs.items() if each.kind is Kind.THING]
    named = tuple((" ", kit.quote(str(name))) for name in things if name)
    helped = Aside(f" (helped by {', '.join(helper.name for helper in helpers)})") if helpers else ""
    return attempt.title, named, helped


def _make(scene: Scene, system: HouseSheets, move: Move, attempts: list[Attempt]) -> list[Block]:
    for attempt in attempts:
        _refuse_if_forbidden(move, attempt)
    first, throws = attempts[0], Throws()
    paid = pay(first, move)
    roller = Roller(scene, first, _title(scene, move, first))
    attempts = [attempt.worked(throws, roller.throw) for attempt in attempts]
    aftermath = Aftermath(scene, system)
    if first.actor and system.ruleset.is_amended(move):
        roller.tell(system.ruleset, made := attempts[0])
        _open_roll(lambda: _conclude(aftermath, made, made.title)).open(scene, first.actor, 0)
        last = LastRoll(
            move.name, _readers(scene), made.terms, made.throws(), tuple(throws), aftermath.rolled
        )
        _remember(made, last)
        return paid
    for attempt in attempts:
        roller.tell(system.ruleset, attempt)
        _conclude(aftermath, attempt, attempt.title, is_last=attempt is attempts[-1])
    return paid


def _conclude(aftermath: Aftermath, attempt: Attempt, title: str, *, is_last: bool = True) -> None:
    scene, outcome = aftermath.scene, attempt.outcome.name if attempt.outcome else None
    if attempt.actor and is_last:
        told = (attempt.total, outcome if len(attempt.terms.targets) < 2 else None)
        verdict = ", ".join(str(part) for part in told if part is not None)
        scene.note(attempt.actor, title + f" ({verdict})" * bool(verdict))
    aftermath.follow(attempt, is_last=is_last)
    watch_edges(scene, aftermath.system)
    scene.result(attempt.total, outcome)


def _readers(scene: Scene) -> tuple[int, ...] | None:
    return None if scene.is_public else tuple(sorted(scene.readers.seats))


def _remember(attempt: Attempt, last: LastRoll) -> None:
    assert attempt.actor
    involved = filter(None, (attempt.actor, attempt.target))
    LAST_ROLL.set(attempt.actor, last, secret=any(each.numbers_hidden for each in involved))


def _last_roll(scene: Scene, ruleset: Ruleset, move: Move) -> LastRoll:
    """Refuses unless this move may amend it."""
    actor = scene.me
    last = LAST_ROLL.get(actor) if _open_roll().get(actor) is not None else None
    if not last or last.move not in move.amends or ruleset.moves[last.move].steps.keys() - last.throws.keys():
        which = kit.listed(move.amends, "or") if len(move.amends) <= MOST_NAMED else "a move"
        raise Refused(actor, f" has no roll for {move.name} to change. Type it after ", which, ".")
    if move.once and move.name in last.amended:
        raise Refused(f"A roll takes one {move.name} at most, and this one has had it.")
    readers = _readers(scene)
    if last.seen_by is None and readers is not None:
        raise Refused("That roll was made in the open, so change it there.")
    if last.seen_by is not None and (readers is None or not set(readers) <= set(last.seen_by)):
        raise Refused("That roll was made in secret. Type ", Typed(f"secret {move.name}"), " in the thread.")
    return last


def _amend(scene: Scene, system: HouseSheets, move: Move, typed: Attempt) -> list[Block]:
    """Take back what the last roll did, change the roll, and bring about what it now says."""
    ruleset, actor, last = system.ruleset, scene.me, _last_roll(scene, system.ruleset, move)
    base, amended = ruleset.moves[last.move], (*last.amended, move.name)
    _open_roll().amend(scene, actor, len(last.amended))
    roller = Roller(scene, typed, _title(scene, move, typed))
    before = attempts_at(scene, ruleset, base, actor, last.terms)[0].worked(dict(last.throws), roller.throw)
    own = {name: value for name, value in typed.scope.names.items() if name.split(".")[0] in move.own_names}
    change = replace(typed, target=before.target, scope=before.scope.having(own))
    _refuse_if_forbidden(move, change)
    paid = pay(change, move)
    changed = (change := change.worked({}, roller.throw)).throws()
    throws = {step: last.throws[step] for step in last.fixed if not move.reroll}
    throws |= {step: throw for step, throw in changed.items() if step in last.throws}
    inputs = {key: throw.total for key, throw in changed.items() if key in last.terms.values}
    [after] = attempts_at(scene, ruleset, base, actor, replace(last.terms, values=last.terms.values | inputs))
    after = after.worked(throws, roller.rolling(after).throw)
    roller.tell(ruleset, after)
    Aftermath(scene, system).follow(replace(change, scope=after.scope.having(own).after(changed)))
    aftermath = Aftermath(scene, system, dict(last.rolled))
    _open_roll(lambda: _conclude(aftermath, after, typed.title)).amend(scene, actor, len(amended))
    fixed, rolled = tuple(throws), aftermath.rolled
    _remember(after, LastRoll(base.name, last.seen_by, after.terms, after.throws(), fixed, rolled, amended))
    return paid
