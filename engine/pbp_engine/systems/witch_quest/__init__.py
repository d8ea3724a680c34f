"""Witch Quest: young witches and their cats. The manual is docs/systems/witch-quest.md."""

from pbp_engine.systems.witch_quest.system import WitchQuest

__all__ = ["WitchQuest"]
