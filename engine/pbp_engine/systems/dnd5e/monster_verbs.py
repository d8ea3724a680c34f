"""`multiattack`, `use` and `recharge`."""

from pbp_engine.kit import Args, Misread, Refused, Scene, Typed, verb
from pbp_engine.systems.dnd5e import attack_verbs
from pbp_engine.systems.dnd5e.compendium.entries import Action
from pbp_engine.systems.dnd5e.importing import pasting
from pbp_engine.systems.dnd5e.monsters import acting, bringing, repertoire


def _require_stat_block(scene: Scene) -> None:
    if not repertoire.of(scene.me):
        raise Misread(scene.me, " has no actions from a stat block. Type ", Typed("attack TARGET"), ".")


def _named(scene: Scene, plan: attack_verbs.Plan) -> Action:
    if not (plan.name and plan.action):
        raise Misread("Name one of ", scene.me, "’s actions.", scene.me.see_sheet)
    return plan.action


@verb("multiattack TARGET… [ACTION] [adv|dis]", example="as Owlbear multiattack Thorin")
def multiattack(scene: Scene, args: Args) -> None:
    """Make all the attacks of a monster’s routine.
    Several targets get one each, in order, and the last gets the rest.
    Name an action for the routine that has it, such as longbow.
    """
    _require_stat_block(scene)
    plan = attack_verbs.read_plan(scene, args)
    acting.multiattack(scene, _named(scene, plan) if plan.name else None, plan.targets, plan.manner)


@verb("use ACTION [TARGET…]", example="as Dragon use fire-breath Thorin Elric")
def use(scene: Scene, args: Args) -> None:
    """Take any action of a monster’s stat block, such as a breath or a legendary action.
    Each target saves, and then the damage is rolled once. With adv or dis, that goes for the saves.
    """
    _require_stat_block(scene)
    plan = attack_verbs.read_plan(scene, args, needs_target=False)
    acting.use(scene, _named(scene, plan), plan.targets, plan.manner)


@verb("recharge")
def recharge(scene: Scene, args: Args) -> None:
    """Roll to recharge a monster’s spent action. In a round, I do this when its turn starts."""
    if not repertoire.spent(scene.me):
        raise Refused(scene.me, " has nothing to recharge.")
    repertoire.roll_recharges(scene, scene.me)


VERBS = (bringing.monster, pasting.import_, multiattack, use, recharge)
