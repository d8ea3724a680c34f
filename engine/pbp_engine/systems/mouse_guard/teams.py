"""A conflict's two teams, and what is remembered of them between its actions."""

from dataclasses import dataclass

from pbp_engine.kit import (
    Character,
    Piece,
    Scene,
    Slot,
    Strong,
    Table,
)
from pbp_engine.systems.mouse_guard.pools import Choices


@dataclass(frozen=True)
class Team:
    names: tuple[str, ...]
    start: int
    disposition: int
    maneuver: int = 0  # a margin won, which is spent on the next action
    disarmed: bool = False

    def members(self, table: Table) -> list[Character]:
        return [member for name in self.names if (member := table.find(name)) and not member.unable]

    @property
    def name(self) -> str:
        return self.names[0] + "’s team" * (len(self.names) > 1)

    def veil(self, table: Table, *pieces: Piece) -> Piece:
        """Disposition would give away a hidden NPC's ability."""
        return next((member.veil(*pieces) for member in self.members(table) if member.numbers_hidden), pieces)

    def standing(self, table: Table) -> Piece:
        members = self.members(table)
        in_words = [each for each in members if each.numbers_hidden and not any(m.hidden for m in members)]
        words = f" {in_words[0].health_in_words}" if in_words else ""
        return self.name, words, self.veil(table, " ", Strong(f"{self.disposition}/{self.start}"))


@dataclass(frozen=True)
class Conflict:
    skills: dict[str, str]  # for each action
    base: str
    teams: tuple[Team, Team]  # the GM's first, since it rolls first
    exchange: int = 1
    marked: tuple[tuple[str, str], ...] = ()  # a mouse and a skill: each advances once a conflict

    def side_of(self, character: Character) -> int | None:
        return next((side for side, team in enumerate(self.teams) if character.name in team.names), None)

    def keep(self, scene: Scene) -> None:
        hidden = any(member.numbers_hidden for member in self.teams[0].members(scene.table))
        CONFLICT.set(scene, self, secret=hidden)


Script = tuple[tuple[str, str], ...]  # an action, and who takes it

CONFLICT = Slot("conflict", Conflict, lasts="round")
SCRIPTS = tuple(Slot(f"script-{side}", Script, lasts="phase") for side in ("gm", "patrol"))
WANTED = tuple(Slot(f"maneuver-{side}", str, lasts="round") for side in ("gm", "patrol"))
READY = Slot("ready", Choices, lasts="round")
LASTING = ("gear", "weapon", "armour", "bonus", "fate_if")  # these stay ready through a conflict


def team_of(character: Character) -> Team | None:
    conflict = CONFLICT.get(character.table)
    side = conflict.side_of(character) if conflict else None
    return conflict.teams[side] if conflict and side is not None else None


def has_script(table: Table, conflict: Conflict, side: int) -> bool:
    sealed = (command for member in conflict.teams[side].members(table) for command in member.sealed)
    return bool(SCRIPTS[side].get(table)) or any(command.startswith("script ") for command in sealed)


def owes_script(character: Character) -> bool:
    conflict = CONFLICT.get(character.table)
    side = conflict.side_of(character) if conflict else None
    return conflict is not None and side is not None and not has_script(character.table, conflict, side)


def forget_conflict(scene: Scene) -> None:
    CONFLICT.clear(scene)
    for slot in WANTED:
        slot.clear(scene)
    for character in READY.holders_present(scene):
        READY.clear(character)
