"""Seeded changes to valid input. A parser may answer them with its own error, and with nothing else."""

import copy
import random
import re
import signal
from contextlib import contextmanager

import pytest

TIME_OUT = 20  # seconds of processor time, for an input that should take a hundredth of one
LONGEST_POST = 60_000  # phpBB's, which is the longest of any forum
SIGNS = [
    *"[](){}<>+-*/%^=!#;:@,.|_~`$&?'\"\\ \t\n",
    "\n\n",
    "\r\n",
    "[[",
    "]]",
    "**",
    "[b]",
    "[/b]",
    "[/code]",
]
ODD_LETTERS = [*"→–“’…½²①٣２İßǅﬁ猫😎\xa0\u0301\u200b\u202e\u2028\x85"]
NUMBERS = ["0", "00", "1", "-1", "2", "1.5", "1,000", "1e9", "66", "101", "999999", "9" * 10, "9" * 30]
_ODD_VALUES = [
    *(True, False, 0, -1, 2, 1.5, 10**6, 10**18, 10**30, float("inf"), float("nan")),
    *("", " ", "x", "0", "²", "1d6", "@x", "{x}", "~x/y", "a\0b", "a\nb", "[", "x" * 5_000),
    *([], [0], [""], [[]], [{}], {}, {"x": 1}, {"": {}}),
]
_TOKEN = re.compile(r"\d+|[^\W\d]+|.", re.DOTALL)


class Fuzzer(random.Random):
    def __init__(self, seed, times):
        super().__init__(seed)
        self._times = times

    def rounds(self, count):
        return range(count * self._times)

    def mangled(self, text, spares=()):
        """With a slip or three. `spares` are words that mean something to the parser."""
        tokens = _TOKEN.findall(text) or [""]
        for _ in range(self.choice((1, 1, 1, 2, 3))):
            at, other = self.randrange(len(tokens)), self.choice(tokens)
            if numbers := self.random() < 0.2 and [i for i, each in enumerate(tokens) if each.isdigit()]:
                tokens[self.choice(numbers)] = self.choice(NUMBERS)
                continue
            new = self.choice(self.choice((SIGNS, ODD_LETTERS, NUMBERS, tokens, *[spares or tokens] * 3)))
            stretch = tokens[at : at + self.randint(1, 12)]
            end, put = self.choice(
                (
                    (at + 1, [new]),
                    (at + 1, [new]),
                    (at, [new]),
                    (at, [" ", new, " "]),
                    (at + 1, [""]),
                    (at + 1, [tokens[at].swapcase()]),
                    (at + len(stretch), [other]),
                    (at, stretch),
                    (len(tokens), [""]),
                )
            )
            tokens[at:end] = put
        return "".join(tokens)

    def stretched(self, text, limit):
        """With one piece repeated up to the limit, which is what makes a pattern backtrack."""
        tokens = _TOKEN.findall(text)
        at = self.randrange(len(tokens))
        own = "".join(tokens[at : at + self.choice((1, 1, 2, 3, 4, 6, 9))])
        piece = self.choice((own, own, own, self.choice(SIGNS)))
        before, after = "".join(tokens[:at]), self.choice(("".join(tokens[at:]), "\u0301?"))
        return before + piece * ((limit - len(before) - len(after)) // len(piece)) + after

    def altered(self, data, spares=(), null=False):
        """A copy of JSON's or TOML's data, in which one value is changed, moved or missing."""
        data = copy.deepcopy(data)
        places = list(_places(data))
        (holder, key), (other, other_key) = self.choices(places, k=2)
        value, borrowed, luck = holder[key], copy.deepcopy(other[other_key]), self.random()
        if luck < 0.1:
            del holder[key]
        elif luck < 0.25 and isinstance(holder, dict):
            holder[self.choice((str(other_key), self.mangled(key, spares)))] = self.choice((value, borrowed))
        elif luck < 0.4:
            holder[key] = borrowed
        elif luck < 0.75 and isinstance(value, str):
            holder[key] = self.mangled(value, spares)
        else:
            holder[key] = copy.deepcopy(self.choice(_ODD_VALUES + [None] * 3 * null))
        return data

    @contextmanager
    def trying(self, given, *refusals):
        """Only these errors may end the block. Any other, or a hang, fails the test and shows the input."""
        try:
            with _time_out():
                yield
        except refusals as refusal:
            assert str(refusal).strip(), given
        except BaseException as error:
            error.add_note("The input: " + re.sub(r"(.{1,40}?)\1{20,}", r"‹\1 …›", repr(given)))
            raise


def words_in(*texts):
    return sorted({word for text in texts for word in text.split()})


def _places(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from _places(data[key])


@contextmanager
def _time_out():
    """It counts this process's own time, so a busy machine fails no test."""
    if not hasattr(signal, "setitimer"):  # Windows
        yield
        return
    signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail(f"No answer in {TIME_OUT} seconds."))
    signal.setitimer(signal.ITIMER_VIRTUAL, TIME_OUT)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
