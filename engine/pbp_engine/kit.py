"""All that a game system needs, in one place. docs/compatibility.md says which names are public."""

from pbp_engine.core import Args, Character, Scene, Table, Verb, verb
from pbp_engine.core.calls import Answer
from pbp_engine.core.effect import Effect, Until
from pbp_engine.core.options import Option
from pbp_engine.core.phases import GM, PLAYERS, Phase, everyone, npcs, players
from pbp_engine.core.sheet_form import Blank, SheetForm
from pbp_engine.core.slots import Slot
from pbp_engine.core.system import System, Values, not_full, value_lines, write
from pbp_engine.dice import Result
from pbp_engine.dice.odds import percent
from pbp_engine.features import shared
from pbp_engine.features.calls import answer_call, called_rolls
from pbp_engine.features.cards import STANDARD_CARDS, TAROT_CARDS
from pbp_engine.features.catalogue import MOST_OF_A_KIND, THING_NAME
from pbp_engine.features.clocks import MOST_SEGMENTS, Clock, clock_ticks, start_clock, tick_clock
from pbp_engine.features.effects import begin_effect, end_effect, read_until
from pbp_engine.features.initiative import admit_latecomers
from pbp_engine.features.piles import Deck, cards_left, draw_cards, draw_to_hand, reshuffle_deck
from pbp_engine.features.presence import player_for
from pbp_engine.features.sheets import add_character
from pbp_engine.features.table_rows import RandomTable
from pbp_engine.features.tables import roll_on_table
from pbp_engine.features.votes.ballots import Ballot, Mark, as_posts_stand, last_votes
from pbp_engine.features.votes.box import Poll, cast_ballot, close_poll, current_poll, open_poll, poll_title
from pbp_engine.features.votes.counts import NEGATIONS, Choice, Count, count_ballots
from pbp_engine.features.votes.lines import count_lines
from pbp_engine.features.votes.merging import merge_choices
from pbp_engine.features.votes.posting import decide_poll, post_count, read_poll_deadline, start_poll_clock
from pbp_engine.features.votes.voting import Voting, current_count, settle_tie
from pbp_engine.flow.amendable import Amendable
from pbp_engine.flow.character_turns import is_taking_turn
from pbp_engine.flow.clocks import read_interval
from pbp_engine.flow.commands import run
from pbp_engine.flow.rounds import open_phase
from pbp_engine.flow.side_scenes import end_scene, start_scene
from pbp_engine.values.audience import GMS_ONLY, PUBLIC, Audience
from pbp_engine.values.prose import Prose, ProseLine
from pbp_engine.values.report import Aside, Cite, Does, Fold, Outcome, Person, Strong, Title, Typed
from pbp_engine.values.sheet import LONGEST_TEXT, REFILLS, Resource, SheetValue, Value, Words, show_value
from pbp_engine.values.text import clean, defuse, inert, nearest, slip_for, visible
from pbp_engine.values.times import show_length
from pbp_engine.values.wording import (
    POST_AHEAD,
    Block,
    Misread,
    NoActionLeft,
    Piece,
    Refused,
    Waiting,
    as_typed,
    counted,
    echo,
    grid,
    joined,
    listed,
    only_for,
    quote,
    safe_words,
)

__all__ = [
    "GM",
    "GMS_ONLY",
    "LONGEST_TEXT",
    "MOST_OF_A_KIND",
    "MOST_SEGMENTS",
    "NEGATIONS",
    "PLAYERS",
    "POST_AHEAD",
    "PUBLIC",
    "REFILLS",
    "STANDARD_CARDS",
    "TAROT_CARDS",
    "THING_NAME",
    "Amendable",
    "Answer",
    "Args",
    "Aside",
    "Audience",
    "Ballot",
    "Blank",
    "Block",
    "Character",
    "Choice",
    "Cite",
    "Clock",
    "Count",
    "Deck",
    "Does",
    "Effect",
    "Fold",
    "Mark",
    "Misread",
    "NoActionLeft",
    "Option",
    "Outcome",
    "Person",
    "Phase",
    "Piece",
    "Poll",
    "Prose",
    "ProseLine",
    "RandomTable",
    "Refused",
    "Resource",
    "Result",
    "Scene",
    "SheetForm",
    "SheetValue",
    "Slot",
    "Strong",
    "System",
    "Table",
    "Title",
    "Typed",
    "Until",
    "Value",
    "Values",
    "Verb",
    "Voting",
    "Waiting",
    "Words",
    "add_character",
    "admit_latecomers",
    "answer_call",
    "as_posts_stand",
    "as_typed",
    "begin_effect",
    "called_rolls",
    "cards_left",
    "cast_ballot",
    "clean",
    "clock_ticks",
    "close_poll",
    "count_ballots",
    "count_lines",
    "counted",
    "current_count",
    "current_poll",
    "decide_poll",
    "defuse",
    "draw_cards",
    "draw_to_hand",
    "echo",
    "end_effect",
    "end_scene",
    "everyone",
    "grid",
    "inert",
    "is_taking_turn",
    "joined",
    "last_votes",
    "listed",
    "merge_choices",
    "nearest",
    "not_full",
    "npcs",
    "only_for",
    "open_phase",
    "open_poll",
    "percent",
    "player_for",
    "players",
    "poll_title",
    "post_count",
    "quote",
    "read_interval",
    "read_poll_deadline",
    "read_until",
    "reshuffle_deck",
    "roll_on_table",
    "run",
    "safe_words",
    "settle_tie",
    "shared",
    "show_length",
    "show_value",
    "slip_for",
    "start_clock",
    "start_poll_clock",
    "start_scene",
    "tick_clock",
    "value_lines",
    "verb",
    "visible",
    "write",
]
