"""A horror game with one shaky tower: every risk makes the next more likely to bring it down."""

from collections.abc import Iterator

from pbp_engine.kit import Args, Block, Option, Refused, Scene, Slot, Strong, System, Table, Typed, verb

SIDES = Option("sides", 20, least=4, most=60)
STRAIN = Slot("strain", int, lasts="tale")


@verb("pull", kind="action")
def pull(scene: Scene, args: Args) -> None:
    """Take a risk. Roll over the strain, or the tower falls and you are out of the tale."""
    hero, strain = scene.me, STRAIN.get(scene) or 0
    total = scene.roll(f"1d{SIDES.of(scene)}", f"over {strain}").total
    if total > strain:
        STRAIN.set(scene, strain + 1)
        scene.add(" · the tower ", Strong("stands"), ".")
        scene.result(total, "stands")
    else:
        STRAIN.clear(scene)
        hero.sit_out("lost")
        scene.add(" · the tower ", Strong("falls"), ", and ", hero, " is lost.")
        scene.result(total, "falls")


@verb("steady")
def steady(scene: Scene, args: Args) -> None:
    """Spend hope to take one strain off the tower."""
    strain = STRAIN.get(scene)
    if not strain:
        raise Refused("The tower is steady. Keep your hope, and ", Typed("pull"), ".")
    scene.me.spend("hope")
    STRAIN.set(scene, strain - 1)
    scene.say(scene.me, " steadies the tower", scene.me.shown("hope"), ".")


class Tower(System):
    name = "tower"
    title = "The Tower"
    example = "join Ash hope=1/1@tale"
    verbs = (pull, steady)
    without = ("damage", "heal")
    options = (SIDES,)

    def headline(self, table: Table) -> Iterator[Block]:
        yield "Strain: ", Strong(str(STRAIN.get(table) or 0))
