"""Bringing about what a move and its outcome say."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pbp_engine import kit
from pbp_engine.kit import Aside, Block, Character, Refused, Scene, Strong
from pbp_engine.systems.house import lists
from pbp_engine.systems.house.attempts import Attempt
from pbp_engine.systems.house.consequence_format import UNTIL, Change, Changes, Consequences, EffectDef
from pbp_engine.systems.house.formulas import without_dice
from pbp_engine.systems.house.move_format import Move
from pbp_engine.systems.house.sheets import HouseSheets


@dataclass
class Aftermath:
    scene: Scene
    system: HouseSheets
    # What was rolled for each change. It holds for every target, and for a roll that is amended.
    rolled: dict[str, int] = field(default_factory=dict)

    def follow(self, attempt: Attempt, *, is_last: bool = True) -> None:
        """Of several targets, each gets what is for a target, and the rest comes with the last."""
        for consequences in attempt.consequences:
            self._apply(attempt, consequences, only_target=consequences is attempt.move and not is_last)

    def _apply(self, attempt: Attempt, consequences: Consequences, *, only_target: bool = False) -> None:
        scene = self.scene
        if consequences.text and not only_target:
            scene.say(Aside(consequences.text))
        affected = [
            (side, character, changes)
            for side, changes in consequences.affected()
            for character in self._characters(attempt, side)
            if side == "target" or not only_target
        ]
        for side, whom, changes in affected:
            self._change_words(attempt, changes, whom)
            for change in changes.numbers():
                with self.system.resizing(whom):
                    self._change(attempt, change, whom, f"{side} {change.how} {change.key}")
        for _, whom, changes in affected:
            for name in filter(whom.effect, changes.end):
                kit.end_effect(scene, whom, name)
            for effect in changes.effect:
                self._begin_effect(attempt, effect, whom)
        if not only_target:
            self._use_props(attempt, consequences)

    def _characters(self, attempt: Attempt, side: str) -> Sequence[Character]:
        if side == "party":
            return [each for each in self.scene.table.present if not each.npc and not each.retired]
        return list(filter(None, [attempt.target if side == "target" else attempt.actor]))

    def _amount(self, attempt: Attempt, formula: str, about: str, place: str) -> int:
        roll = attempt.scope.roll(formula)
        if not roll.draws:
            return without_dice(roll)
        place = f"{place} {roll.expression}"
        if place not in self.rolled:
            by = attempt.secret_in(formula) or attempt.actor
            self.rolled[place] = self.scene.roll(roll, about * (about not in ("damage", "heal")), by=by).total
            if attempt.actor:
                self.scene.note(attempt.actor, f"{about} ({self.rolled[place]})")
        return self.rolled[place]

    def _change(self, attempt: Attempt, change: Change, whom: Character, place: str) -> None:
        scene, system, key = self.scene, self.system, attempt.key(change.key)
        amount = self._amount(attempt, change.amount, key.rpartition(".")[2] or change.how, place)
        if change.how in ("damage", "heal"):
            (system.damage if change.how == "damage" else system.heal)(scene, whom, max(0, amount))
        elif "." in key:
            self._change_thing(attempt, change, amount)
        elif amount > 0 or change.how == "set":
            stat = system.ruleset.stats.get(key)
            before = int(stat.start) if stat and key not in whom else whom[key]
            wanted, was_able = change.of(before, amount), not whom.unable
            whom[key] = stat.bounded(wanted) if stat else wanted
            self._tell_change(attempt, change, whom, whom[key] - before)
            if was_able and whom.unable:
                scene.say(whom, " is ", Strong(whom.unable), ".")

    def _tell_change(self, attempt: Attempt, change: Change, whom: Character, moved: int) -> None:
        key, move = attempt.key(change.key), attempt.move
        is_paid = isinstance(move, Move) and move.cost and not move.amends and not self.scene.draft.drew
        if change.how == "gain" and not moved and is_paid:
            raise Refused(whom, f"’s {key} is at its maximum, so that would be paid for nothing.")
        if change.how == "set" and moved and whom.audience(key) == kit.PUBLIC:
            self.scene.say(whom, " now has ", *whom.described([key]), ".")
        elif moved or change.how != "set":
            words = " gains " if moved > 0 or change.how == "gain" else " loses "
            amount = whom.veil(whom.amount_before(key, abs(moved)))
            self.scene.say(whom, words, amount, key, whom.now(key), ".")

    def _change_thing(self, attempt: Attempt, change: Change, amount: int) -> None:
        """It may be on another's sheet. If none was named, nothing happens."""
        ruleset, (which, _, key) = self.system.ruleset, change.key.partition(".")
        assert isinstance(attempt.move, Move)
        among, name = attempt.move.inputs[which].among, str(attempt.terms.values[which])
        owner = self.scene.table.named(attempt.terms.owners[which])
        things = lists.things_of(ruleset, owner, among)
        if name in things and (amount > 0 or change.how == "set"):
            now = things[name][key] = ruleset.lists[among][key].bounded(
                change.of(int(things[name][key]), amount)
            )
            lists.keep_things(owner, among, things)
            self.scene.say(owner.about([among], f"{key} is now ", Strong(kit.show_value(now)), "."))

    def _change_words(self, attempt: Attempt, changes: Changes, whom: Character) -> None:
        ruleset = self.system.ruleset

        def name_of(words: str) -> str:
            return str(attempt.scope.value(words[1:].casefold())) if words.startswith("@") else words

        for key, words in changes.write.items():
            whom[key] = kit.Words(name_of(words))
            self.scene.say(whom, f" changes {key}", whom.now(key), ".")
        for key, words in changes.remove.items():
            things = lists.things_of(ruleset, whom, key)
            if name := lists.same_as(name_of(words), things):
                self.scene.say(whom, " removes ", whom.about([key], kit.quote(name), " "), f"from {key}.")
                lists.keep_things(whom, key, {each: things[each] for each in things if each != name})
        for key, thing in changes.add.items():
            things, name = lists.things_of(ruleset, whom, key), name_of(thing.name)
            if not attempt.move.steps and lists.same_as(name, things):
                raise Refused(whom, " has ", kit.quote(name), f" in {key} already.")
            name, values = lists.same_as(name, things) or name, lists.starts(ruleset, key)
            for part, formula in thing.values.items():
                stat = ruleset.lists[key][part]
                values[part] = (
                    attempt.scope.roll(formula).expression
                    if stat.is_dice
                    else stat.bounded(self._amount(attempt, formula, part, f"add {key} {part}"))
                )
            lists.keep_things(whom, key, things | {name: values})
            self.scene.say(
                whom, " adds ", whom.about([key], lists.described(name, values), " "), f"to {key}."
            )

    def _begin_effect(self, attempt: Attempt, effect: EffectDef, whom: Character) -> None:
        """A bonus that has dice stays dice, and is rolled each time that it counts."""
        rounds = self._amount(attempt, effect.rounds, "rounds", effect.name) if effect.rounds else None
        if rounds is not None and rounds < 1:
            return
        rolls = {key: attempt.scope.roll(formula) for key, formula in effect.bonuses.items()}
        bonuses = {key: without_dice(roll) for key, roll in rolls.items() if not roll.draws}
        added = {key: roll.expression for key, roll in rolls.items() if roll.draws}
        until = None
        if effect.until:
            whose, edge = UNTIL[effect.until]
            until = kit.Until(edge, (attempt.actor if whose == "self" and attempt.actor else whom).name)
        kit.begin_effect(self.scene, whom, kit.Effect(effect.name, rounds, bonuses, dice=added, until=until))
        signed = {key: f"+{roll.expression if roll.draws else bonuses[key]}" for key, roll in rolls.items()}
        told = ", ".join(f"{key} {bonus}".replace("+-", "−") for key, bonus in signed.items())
        length = f" for {kit.counted(rounds, 'round')}" if rounds else ""
        length += (f" until {until.name}’s turn {until.edge}s") if until else ""
        self.scene.say(whom, ": ", Strong(effect.name), f" ({told})" * bool(told), length, ".")

    def _use_props(self, attempt: Attempt, consequences: Consequences) -> None:
        scene = self.scene
        for name, amount in consequences.tick.items():
            if ticks := self._amount(attempt, amount, name, f"tick {name}"):
                kit.tick_clock(scene, name, ticks)
        for name in consequences.reshuffle:
            kit.reshuffle_deck(scene, name)
        for draw, decks in ((kit.draw_cards, consequences.draw), (kit.draw_to_hand, consequences.deal)):
            for name, amount in decks.items():
                if (count := self._amount(attempt, amount, name, f"draw {name}")) > 0:
                    draw(scene, name, count, by=attempt.actor)
        for name, bonus in consequences.table.items():
            kit.roll_on_table(scene, name, self._amount(attempt, bonus, name, f"table {name}"))


def pay(attempt: Attempt, move: Move) -> list[Block]:
    """Returns what to say of it, once the deed has been told."""
    lines: list[Block] = []
    for name, formula in move.cost.items():
        actor, key = attempt.actor, attempt.key(name)
        if actor and (price := max(0, attempt.scope.number(formula))):
            actor.spend(key, price)
            amount = attempt.veil(formula, actor.amount_before(key, price))
            lines.append((actor, " spends ", amount, key, actor.now(key), "."))
    return lines
