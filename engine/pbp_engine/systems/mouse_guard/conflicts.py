"""Conflicts: setting dispositions, and scripting the exchanges."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pbp_engine.kit import (
    Args,
    Aside,
    Block,
    Character,
    Misread,
    Refused,
    Scene,
    Strong,
    Table,
    Typed,
    joined,
    listed,
    open_phase,
    shared,
    verb,
)
from pbp_engine.systems.common import added, one_of, require_able
from pbp_engine.systems.mouse_guard import exchanges, pools, rolls
from pbp_engine.systems.mouse_guard.exchanges import MANEUVERS
from pbp_engine.systems.mouse_guard.pools import Choices
from pbp_engine.systems.mouse_guard.ratings import ABILITIES, ACTIONS, could_be_skill, term
from pbp_engine.systems.mouse_guard.teams import (
    CONFLICT,
    READY,
    SCRIPTS,
    WANTED,
    Conflict,
    Team,
    forget_conflict,
    has_script,
)
from pbp_engine.systems.mouse_guard.turns import GM_TURN, PLAYERS_TURN

_STEP = re.compile(r'([^\s:,/]+)(?: ?: ?(?:"([^"]+)"|([^\s,]+)))?')


@verb(
    "conflict start SKILL BASE vs=NAME",
    "conflict end",
    kind="table",
    gm=True,
    example="conflict start fighter health vs=Snake defend=nature",
)
def conflict(scene: Scene, args: Args) -> None:
    """Begin a conflict and roll both dispositions, or call one off.
    Every action uses SKILL, unless you give attack=, defend=, feint= or maneuver=. vs= may be a list.
    team=A,B leaves the other mice out; lead=NAME rolls its disposition, in place of the most skilled.
    """
    turn = scene.table.phase
    if args.choice("start", "end") == "end":
        _running_conflict(scene)
        forget_conflict(scene)
        scene.say("The conflict is called off.")
    elif CONFLICT.get(scene):
        raise Refused("A conflict is running already. To call it off, type ", Typed("conflict end"), ".")
    elif turn not in (GM_TURN.name, PLAYERS_TURN.name):
        way = Typed("next" if turn else "tale start TITLE")
        raise Refused("A conflict needs the GM’s Turn or the Players’ Turn. Type ", way, " first.")
    else:
        _start(scene, args)
    open_phase(scene, turn or GM_TURN.name)


def _start(scene: Scene, args: Args) -> None:
    table = scene.table
    skill, base = _skill(args.word("a skill")), args.choice("health", "will", "nature")
    skills = {action: _skill(args.option(action) or skill) for action in ACTIONS}
    foes = list(dict.fromkeys(map(table.named, args.options("vs"))))
    mice = list(dict.fromkeys(map(table.named, args.options("team"))))
    mice = mice or [mouse for mouse in table.party_present if not mouse.unable]
    leads = list(map(table.named, args.options("lead")))
    if not foes:
        raise args.misread("That needs an opponent.")
    if not mice or not all(foe.npc for foe in foes) or any(mouse.npc for mouse in mice):
        raise Refused("A conflict sets the players’ mice against the GM’s characters, who are named by vs=.")
    if not set(leads) <= {*foes, *mice}:
        raise Refused("The leader must be in the conflict. Add them to team=, or leave out lead=.")
    for each in (*foes, *mice):
        require_able(each)
        for needed in (skill, base, *skills.values()):
            pools.check_attempt(each, exchanges.attempt_at(each, needed, base))
    scene.say(Strong("A conflict begins: "), listed(mice), " against ", listed(foes), ".")
    with scene.one_line():
        theirs = _roll_disposition(scene, foes, leads, skill, base)
    with scene.one_line():
        ours = _roll_disposition(scene, mice, leads, skill, base)
    Conflict(skills, base, (theirs, ours)).keep(scene)


def _skill(typed: str) -> str:
    skill = term(typed)
    if skill not in ABILITIES and not could_be_skill(skill):
        raise Misread(f"{skill.title()} is not a skill.")
    return skill


def _roll_disposition(
    scene: Scene, members: list[Character], leads: list[Character], skill: str, base: str
) -> Team:
    """Disposition: a test's successes and the base ability, less 1 for each hindering condition."""

    def dice(member: Character) -> int:
        return pools.pool(member, exchanges.attempt_at(member, skill, base), Choices()).dice

    leader = max([member for member in members if member in leads] or members, key=dice)
    attempt = exchanges.attempt_at(leader, skill, base)
    test, choices = exchanges.roll_in_conflict(scene, leader, attempt, attempt.name)
    successes = rolls.amend_as_chosen(scene, leader, test, choices).successes
    ability = rolls.skill_or_nature(leader, base).using
    counting = ("hungry", "tired", "angry") if base == "will" else ("hungry", "tired")
    burdens = [condition for condition in counting if any(member[condition] for member in members)]
    start = max(1, successes + leader[ability] - len(burdens))
    team = Team(tuple(dict.fromkeys(member.name for member in (leader, *members))), start, start)
    less = "".join(added(-1, condition.title()) for condition in burdens)
    working = Aside(f" ({successes} + {ability.title()} {leader[ability]}{less})")
    scene.say(team.veil(scene.table, "disposition ", Strong(str(start)), working, "."))
    scene.result(successes)
    return team


def _running_conflict(scene: Scene) -> Conflict:
    if running := CONFLICT.get(scene):
        return running
    way = Typed("conflict start SKILL BASE vs=NAME")
    raise Refused("No conflict is running. A GM begins one with ", way, ".")


def _my_side(scene: Scene) -> tuple[Conflict, int]:
    """A GM who names nobody speaks for the GM's team."""
    running = _running_conflict(scene)
    if scene.is_gm and not scene.character and (foes := running.teams[0].members(scene.table)):
        scene.act_as(foes[0])
    side = running.side_of(scene.me)
    if side is None:
        raise Refused(scene.me, " is not in this conflict.")
    return running, side


def _step(first: str, second: str) -> tuple[str, str]:
    """An action and who takes it, typed in either order."""
    action, name = (second, first) if _action(first) not in ACTIONS else (first, second)
    return _action(action), name


def _action(typed: str) -> str:
    return typed.casefold().replace("manoeuvre", "maneuver")


@verb("script ACTION ACTION ACTION", example="script attack:Saxon defend:Kenzie feint:Saxon")
def script(scene: Scene, args: Args) -> None:
    """Choose your team’s three actions in a conflict, and who takes each. Send it in private, to seal it.
    The actions are attack, defend, feint and maneuver; one with no name is yours. One script a team.
    It also takes maneuver=disarm, and for your own rolls whatever ready takes.
    """
    choices, wanted = _read_readiness(args), args.option("maneuver", *MANEUVERS)
    steps = [_step(step[1], step[2] or step[3] or "") for step in _STEP.finditer(args.rest(label=False))]
    if len(steps) != exchanges.ACTIONS_A_SCRIPT or any(action not in ACTIONS for action, _ in steps):
        raise args.misread("A script is three actions, each of them ", listed(ACTIONS, "or"), ".")
    running, side = _my_side(scene)
    me, team = scene.me, running.teams[side]
    actors = [scene.table.named(name) if name else me for _, name in steps]
    for actor in actors:
        if actor not in team.members(scene.table):
            raise Refused(actor, " is not on your team, which is ", listed(team.members(scene.table)), ".")
    if has_script(scene.table, running, side):
        raise Refused("Your team has its script. Whoever sent it can ", Typed("retract"), " it.")
    scene.use_action()
    # A script that was sealed or left as an order stands, even if its extras can no longer be had.
    if not scene.deferred:
        pools.check_choices(scene, me, choices)
    _make_ready(me, choices)
    if wanted:
        WANTED[side].set(scene, wanted)
    scripted = tuple((action, actor.name) for (action, _), actor in zip(steps, actors, strict=True))
    SCRIPTS[side].set(scene, scripted)
    if not scene.deferred:
        scene.say(f"{team.name} has a script.", Aside(" Send it in private to seal it."))
    scene.note(me, "scripted")


@verb("maneuver impede|position|both|disarm", example="maneuver disarm")
def maneuver(scene: Scene, args: Args) -> None:
    """Say what your team’s maneuvers buy, beforehand or when one is waiting to be spent.
    impede takes a die from the enemy’s next action (a margin of 1), and position adds two to yours (2).
    both, or disarm, takes 3. If you say nothing, or fall short, you get the most dice that the margin buys.
    """
    wanted = args.choice(*MANEUVERS)
    running, side = _my_side(scene)
    team = running.teams[side]
    if 0 < team.maneuver < MANEUVERS[wanted]:
        raise Refused(f"That takes a margin of {MANEUVERS[wanted]}, and your maneuver won {team.maneuver}.")
    WANTED[side].set(scene, wanted)
    scene.say(f"{team.name} will spend its maneuvers on ", Strong(wanted), ".")


@verb("ready [gear] [key=value…]", "ready clear", example="ready gear persona=1 fate-if=fail")
def ready(scene: Scene, args: Args) -> None:
    """Say what you bring to your rolls in a conflict, since I make them for you.
    gear, weapon=NAME, armour=NAME, bonus=N and fate-if= last through the conflict.
    persona=N, tap, wise=, trait=, hinder= and reroll-if= are for your next roll in it.
    """
    me = scene.me
    if args.take("clear"):
        READY.clear(me)
    had_secrets, more = READY.is_secret(me), _read_readiness(args)
    choices = _make_ready(me, more)
    pools.check_choices(scene, me, choices)
    told = more if had_secrets and scene.is_public else choices
    scene.say(me, " is ready", me.veil(", with ", listed(told.as_typed()) or "nothing extra"), ".")


def _read_readiness(args: Args) -> Choices:
    choices = pools.read_choices(args)
    if choices.expose or choices.concede or choices.tiebreak:
        raise Misread(
            "expose=, concede= and tiebreak= are not for conflicts. To earn a check, use hinder=TRAIT."
        )
    if choices.deplete:
        raise Misread("deplete= is for a test of Resources, and not for conflicts.")
    return choices


def _make_ready(character: Character, more: Choices) -> Choices:
    choices = replace(READY.get(character) or Choices(), **more.made())
    READY.set(character, choices if choices.made() else None, secret=READY.is_secret(character))
    return choices


def _act(scene: Scene, args: Args) -> None:
    """In a conflict, words must not use up the turn that a script needs."""
    if not CONFLICT.get(scene):
        scene.use_action()
    shared("act").play(scene, args)


act = replace(shared("act"), play=_act, kind="move", about="Say what your mouse does, in words.")


def summary_of_conflict(table: Table, running: Conflict) -> Iterator[Block]:
    dispositions = [team.standing(table) for team in running.teams]
    for_skill: dict[str, list[str]] = {}
    for action in ACTIONS:
        for_skill.setdefault(running.skills[action], []).append(action)
    skills = (
        (skill.title(), (" to ", listed(actions)) * (len(for_skill) > 1))
        for skill, actions in for_skill.items()
    )
    yield Strong(f"Exchange {running.exchange}"), " · ", joined((*dispositions, *skills))
    for team in running.teams:
        if team.disarmed:
            yield (f"{team.name} is disarmed.",)
        if team.maneuver:
            offers = (f"maneuver {name}" for name in MANEUVERS if MANEUVERS[name] <= team.maneuver)
            yield (
                f"{team.name} has a maneuver of {team.maneuver} to spend: ",
                one_of(*offers),
                Aside(" (ahead: maneuver=… in a script)"),
            )
    if running.exchange == 1:
        yield (
            Aside("Each team sends me one script in private. Gear and Fate go ahead: "),
            Typed("ready gear fate-if"),
        )
