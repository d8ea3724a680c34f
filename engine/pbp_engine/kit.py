"""All that a game system needs, in one place. These names are public: see docs/writing-systems.md."""

from pbp_engine.commands.args import Args
from pbp_engine.commands.perform import run
from pbp_engine.commands.shared import shared
from pbp_engine.commands.verb import Verb, verb
from pbp_engine.dice import Result
from pbp_engine.dice.odds import percent
from pbp_engine.system import System, Values, write
from pbp_engine.table.amend import Amendable
from pbp_engine.table.characters import Character, Effect
from pbp_engine.table.entry import Block
from pbp_engine.table.options import Option
from pbp_engine.table.phases import GM, PLAYERS, Phase, everyone, npcs, players
from pbp_engine.table.rounds import open_phase
from pbp_engine.table.scene import NoActionLeft, Scene
from pbp_engine.table.slots import Slot
from pbp_engine.table.table import Table
from pbp_engine.values.report import Aside, Person, Strong, Title, Typed
from pbp_engine.values.sheet import REFILLS, Resource, Value, Words, show_value
from pbp_engine.values.text import clean, defuse, nearest, visible
from pbp_engine.values.wording import (
    Misread,
    Piece,
    Refused,
    Waiting,
    counted,
    echo,
    grid,
    joined,
    listed,
    quote,
)

__all__ = [
    "GM",
    "PLAYERS",
    "REFILLS",
    "Amendable",
    "Args",
    "Aside",
    "Block",
    "Character",
    "Effect",
    "Misread",
    "NoActionLeft",
    "Option",
    "Person",
    "Phase",
    "Piece",
    "Refused",
    "Resource",
    "Result",
    "Scene",
    "Slot",
    "Strong",
    "System",
    "Table",
    "Title",
    "Typed",
    "Value",
    "Values",
    "Verb",
    "Waiting",
    "Words",
    "clean",
    "counted",
    "defuse",
    "echo",
    "everyone",
    "grid",
    "joined",
    "listed",
    "nearest",
    "npcs",
    "open_phase",
    "percent",
    "players",
    "quote",
    "run",
    "shared",
    "show_value",
    "verb",
    "visible",
    "write",
]
