"""`attack`, as it is typed here and in Avrae."""

import re
from dataclasses import dataclass, replace

from pbp_engine.kit import Args, Aside, Character, Misread, Scene, Typed, verb
from pbp_engine.systems.dnd5e import aftermath, amounts, attacks, d20, dying, economy, features, weapons
from pbp_engine.systems.dnd5e.compendium.entries import Action, Damage
from pbp_engine.systems.dnd5e.monsters import acting, repertoire
from pbp_engine.systems.dnd5e.names import DAMAGE_TYPES, targets_given

MOST_ATTACKS = 10
_ARTICLES = ("the", "a", "an", "my", "his", "her", "their", "its")


@dataclass(frozen=True)
class Plan:
    """All that an `attack` command asks for."""

    targets: list[Character]  # one for each attack
    attack: weapons.Attack
    edge: d20.Edge
    extra: tuple[Damage, ...]
    cost: str  # action, bonus or reaction
    reckless: bool
    sneak: bool
    smite: bool
    smite_level: int | None
    name: str  # of the weapon, as typed
    action: Action | None  # of a stat block, in place of a weapon
    choices: tuple[str, ...]  # of that action's damage

    @property
    def manner(self) -> acting.Manner:
        if self.reckless:
            raise Misread("With a stat block’s attack, give it the effect reckless first.")
        if self.sneak or self.smite:
            raise Misread("With a stat block’s attack, give such damage as extra=2d6.")
        return acting.Manner(self.edge, self.extra, self.choices, self.cost)


def read_plan(scene: Scene, args: Args, *, needs_target: bool = True) -> Plan:
    args.respell({"-t": "target", "-rr": "times"})
    if re.search(r"(?i)\bsmite \d\b", scene.command.arguments):
        args.respell({"smite": "smite"})
    edge, grip = d20.read_edge(scene, args), weapons.read_grip(args)
    extra = _read_extra(scene, args)
    times = args.number_option("times", 1, least=1, most=MOST_ATTACKS)
    is_reaction = args.phrase("opportunity attack") or args.flag("reaction", "opportunity")
    is_bonus = args.phrase("bonus action") or args.flag("bonus") or grip.off_hand
    cost = "reaction" if is_reaction else "bonus" if is_bonus else "action"
    reckless = args.phrase("reckless attack") or args.flag("reckless", "recklessly")
    sneak = args.phrase("sneak attack") or args.flag("sneak", "sneak-attack", "sneakattack")
    smite_level = args.number_option("smite", None, least=1, most=9)
    smite = args.flag("smite", "divine-smite") or smite_level is not None
    if smite:
        args.flag("divine")
    legendary, choices = args.flag("legendary"), repertoire.read_choices(scene.me, args, grip)
    groups, name = _targets_and_weapon(scene, args, needs_target)
    if len(groups) * times > MOST_ATTACKS:
        raise args.misread(f"One command makes {MOST_ATTACKS} attacks at most.")
    action = repertoire.find(scene.me, name, legendary=legendary)
    each = [target for target in _aimed(groups, action) for _ in range(times)]
    chosen = repertoire.as_attack(scene.me, action, choices) if action else weapons.find(scene.me, name, grip)
    return Plan(each, chosen, edge, extra, cost, reckless, sneak, smite, smite_level, name, action, choices)


def _read_extra(scene: Scene, args: Args) -> tuple[Damage, ...]:
    """A type may follow its dice without quotes, as it does in `damage`."""
    loose = re.findall(r"(?:\bextra=|-d )(\S+) (?=([a-z]+))", scene.command.arguments.casefold())
    types = [(dice, type) for dice, type in loose if type in DAMAGE_TYPES and args.phrase(type)]
    parts = list(amounts.read_extra(args))
    for dice, type in types:
        untyped = amounts.read_damage(dice)[-1]
        parts[parts.index(untyped)] = replace(untyped, type=type)
    return tuple(parts)


def _aimed(groups: list[list[Character]], action: Action | None) -> list[Character]:
    """An attack on `Goblin*` is on the first that still stands. A breath is for them all."""
    if action and action.bonus is None:
        return [each for group in groups for each in group]
    return [next(filter(dying.is_standing, group), group[0]) for group in groups]


def _targets_and_weapon(scene: Scene, args: Args, needs_target: bool) -> tuple[list[list[Character]], str]:
    """The names may stand before the weapon or after it."""
    targets = targets_given(scene, args)
    words: list[str] = []
    args.flag("with", "using", "at", "on")
    while args:
        if args.has_character():
            targets.append(args.group())
        elif words or not args.take(*_ARTICLES):
            words.append(args.word("a weapon"))
    if len(words) > 1 and not _is_known(scene.me, words) and _is_known(scene.me, words[:-1]):
        scene.table.named(words[-1])  # it is a slip in a name
    if needs_target and not targets:
        if not words or _is_known(scene.me, words):
            raise args.misread("That needs a target.")
        scene.table.named(words[0])
    return targets, " ".join(words)


def _is_known(attacker: Character, words: list[str]) -> bool:
    name = " ".join(words)
    return weapons.is_known(attacker, name) or bool(repertoire.named(name, repertoire.of(attacker)))


def extras(attacker: Character, target: Character, plan: Plan, *, first_hit: bool = True) -> list[Damage]:
    """The damage that a hit adds. Sneak Attack and Divine Smite go with a command's first hit."""
    parts = list(plan.extra)
    if plan.sneak and first_hit and not features.SNEAKED.get(attacker):
        edge = attacks.edge_against(target, plan.attack, plan.edge).given(
            attacker, attacks.kinds_of(plan.attack)
        )
        parts.append(features.sneak_attack(attacker, plan.attack, edge))
    if plan.smite and first_hit:
        parts.append(
            features.divine_smite(target, features.smite_slot(attacker, plan.attack, plan.smite_level))
        )
    return parts


def _pay_for_hit(scene: Scene, attacker: Character, plan: Plan) -> None:
    if plan.sneak:
        used = features.SNEAKED.get(attacker)
        scene.add(" · ", Aside("no Sneak Attack: it is once a turn" if used else "with Sneak Attack"))
        features.SNEAKED.set(attacker, economy.in_rounds(attacker) or None)
    if plan.smite:
        slot = f"slot{features.smite_slot(attacker, plan.attack, plan.smite_level)}"
        attacker.spend(slot)
        scene.add(" · ", Aside("with Divine Smite"), attacker.shown(slot))


@verb("attack TARGET [WEAPON] [adv|dis] [+1d4] [extra=2d6]", example="attack Goblin1 battleaxe")
def attack(scene: Scene, args: Args) -> None:
    """Attack, and deal the damage. With no weapon named, it is your first.
    A target such as Goblin* is the first of them that still stands.
    You may add two-handed, thrown, off-hand, reckless, sneak, and smite or smite=2.
    It is your action or one of its extra attacks, unless you add bonus or reaction.
    Avrae’s -t TARGET, -b 1d4, -d 2d6 and -rr 2 work too.
    """
    me, plan = scene.me, read_plan(scene, args)
    if plan.action:
        acting.use(scene, plan.action, plan.targets, plan.manner)
        return
    for target in plan.targets:
        if plan.cost == "action":
            economy.take_attack(scene)
        else:
            economy.take(scene, plan.cost)
        if plan.reckless:
            features.attack_recklessly(scene, me)
        extras(me, target, plan)  # to be refused before any dice
        dying.require_standing(target)
    strikes: list[attacks.Strike] = []
    for target in plan.targets:
        if not dying.is_standing(target):
            economy.return_attack(me)
            continue
        first_hit = all(done.outcome == "miss" for done in strikes)
        added = extras(me, target, plan, first_hit=first_hit)
        strikes.append(attacks.strike(scene, me, target, plan.attack, plan.edge, added))
        if first_hit and strikes[-1].outcome != "miss":
            _pay_for_hit(scene, me, plan)
    aftermath.settle(scene, [wound for done in strikes for wound in done.wounds])
    scene.result(strikes[-1].total, strikes[-1].outcome)


@verb("smite")
def smite(scene: Scene, args: Args) -> None:
    """Divine Smite is typed with its attack, as in attack Ogre smite. A miss spends nothing."""
    raise Misread(
        "Divine Smite is typed with its attack, as in ",
        Typed("attack TARGET smite"),
        ". To add it to a hit that has been rolled, ask the GM.",
    )
