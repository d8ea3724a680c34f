"""A small system that uses audiences, secret draws, lists, records and side scenes."""

from pbp_engine.kit import (
    GMS_ONLY,
    PUBLIC,
    Audience,
    Resource,
    Slot,
    System,
    Words,
    end_scene,
    only_for,
    start_scene,
    verb,
)

NOISE = Slot("noise", int, lasts="round")
LOOT = Slot("loot", int, lasts="tale")


@verb("deal", kind="table", gm=True)
def deal(scene, args):
    """Give everyone a secret role and a secret purse."""
    party = scene.table.party
    roles = scene.draw_secretly(["captain", "informer", "deckhand"], len(party))
    for character, role in zip(party, roles, strict=True):
        character.put("role", role, Audience.of(character.seat))
        character.put("purse", 4471, Audience.of(character.seat))
        scene.say(character, " has a role", character.shown("role"), ".")


@verb("curse NAME", gm=True)
def curse(scene, args):
    """Give someone numbers that only the GMs know."""
    character = args.character()
    character.put("hp", Resource(4242, 5000), GMS_ONLY)
    character.put("init", 3131, GMS_ONLY)


@verb("filch")
def filch(scene, args):
    """Take something, unseen."""
    scene.me.put("booty", scene.draw_secretly(["ring", "key"])[0], Audience.of(scene.me.seat))
    scene.say(scene.me, " filches something.")


@verb("unmask NAME", gm=True)
def unmask(scene, args):
    """Show a role to everyone."""
    character = args.character()
    character.put("role", character.get("role"), PUBLIC)
    scene.say(character, " is unmasked", character.shown("role"), ".")


@verb("wink NAME")
def wink(scene, args):
    """Pass a signal."""
    other = args.character()
    scene.say(scene.me, " winks", only_for(Audience.of(other.seat), ": midnight"), ".")


@verb("pack TEXT")
def pack(scene, args):
    """Add something to your gear."""
    scene.me["gear"] = (*(scene.me.get("gear") or ()), Words(args.text()))


@verb("arm")
def arm(scene, args):
    """Take a sword."""
    scene.me["sword"] = {"damage": "1d8", "bonus": 2, "marks": ("keen",)}


@verb("split SCENE NAME…", kind="table", gm=True)
def split(scene, args):
    """Split the party."""
    start_scene(scene, args.word("a name"), args.characters())


@verb("rejoin SCENE", kind="table", gm=True)
def rejoin(scene, args):
    """End a side scene."""
    end_scene(scene, args.word("a name"))


@verb("rummage")
def rummage(scene, args):
    """Find loot, noisily."""
    for slot in (NOISE, LOOT):
        slot.set(scene, (slot.get(scene) or 0) + 1)
    scene.say(f"Noise {NOISE.get(scene)}, loot {LOOT.get(scene)}.")


class Smugglers(System):
    name = "smugglers"
    title = "Smugglers"
    verbs = (deal, curse, filch, unmask, wink, pack, arm, split, rejoin, rummage)
