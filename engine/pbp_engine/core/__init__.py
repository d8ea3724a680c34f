"""The types that every rule works with: the table, its characters, verbs, slots and the scene."""

from pbp_engine.core.character import Character
from pbp_engine.core.rules import Feature
from pbp_engine.core.scene import Scene
from pbp_engine.core.slots import OtherOwner, TableSlot
from pbp_engine.core.table import Table
from pbp_engine.core.verbs import Args, Verb, verb

__all__ = ["Args", "Character", "Feature", "OtherOwner", "Scene", "Table", "TableSlot", "Verb", "verb"]
