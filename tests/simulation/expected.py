"""What people asked for in a simulation, written down apart from anything that the bot says."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Vote:
    choices: dict = field(default_factory=dict)  # by voter
    closed_by: str | None = None  # the id of the GM's post


@dataclass
class Expected:
    """Of one game."""

    rolls: Counter = field(default_factory=Counter)  # by post, or by the label of a secret one
    secrets: dict = field(default_factory=dict)  # for each word, the accounts that may be sent it
    messages: Counter = field(default_factory=Counter)  # how many are owed, by account and words in them
    votes: list = field(default_factory=list)
    asked_in: str | None = None  # the thread in which its GM asked for it
    old_export: list = field(default_factory=list)  # what an earlier release wrote
    is_waiting: bool = False  # its people are, for an answer
