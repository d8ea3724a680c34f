"""The one reader of the TOML that people write: from text to a pydantic model, or to a mistake and its line.

    toml = TomlText(text)                      # raises BadToml
    model = validate(SomeSection, toml.table)  # raises BadValue
    toml.line_of(mistake.path)

No message quotes a value that pydantic refused, since it may be a password.
"""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Any, TypeVar, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, TypeAdapter, ValidationError, model_validator

from pbp_engine.values.text import nearest, visible

Key = str | int  # a name in a table, or an index in a list
Shape = TypeVar("Shape")

# What stands in a string or a comment is no part of the syntax. A string that is never closed counts too.
_STRING_OR_COMMENT = "|".join(
    (
        r'"""(?:\\[\s\S]|[^\\])*?(?:"{3,5}|\\?\Z)',
        r"'''[\s\S]*?(?:'{3,5}|\Z)",
        r'"(?>(?:\\.|[^"\\\n])*)"?',
        r"'[^']*'?",
        r"#.*",
    )
)
_TOKEN = re.compile(rf"{_STRING_OR_COMMENT}|[][{{}}\n]")
# Text that was copied from a page or a post brings along code fences and odd spaces.
_PASTED = re.compile(
    rf"(?P<kept>{_STRING_OR_COMMENT})|^[^\S\n]*```\w*[^\S\n]*$|[\xa0\u2000-\u200b\u202f\u3000\ufeff]", re.M
)
_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
DEEPEST = 20
_TOO_DEEP = (
    f"this has too many brackets, dots or digits. Lists and tables may be nested {DEEPEST} deep at most."
)
_DOT_OR_END_OF_NAME = re.compile(rf"{_STRING_OR_COMMENT}|[.=,\n]")
_LONGEST_EVIDENCE = 500  # of a line, since some patterns of advice are slow on a long one
_STRAIGHT_QUOTES = 'Use straight quotes ("), not curly ones.'
# The first pattern that is found in the line, or in tomllib's complaint below it, gives the advice.
_ADVICE = {
    r"\A\{\\rtf": "This is rich text: save the file again as plain text.",
    r"\A(?:[^#\n]*[=\[,.])? *[“”„‘’]|\A[^#\n]*[“”’] *[,}\]]? *\n": _STRAIGHT_QUOTES,
    r"\n.*(?:twice|overwrite|Duplicate)": "A name may be given only once.",
    r'\\" *\n|\n.*(?:Unescaped|Escaped|hex value)': (
        "Put text that has a \\ in it between single quotes, as in 'C:\\games'."
    ),
    r"\A[^#\n]*[“”].*\n(?:Unclosed|Expected newline)": _STRAIGHT_QUOTES,
    r"\n(?:Illegal character '\\n|Unterminated string|Expected \"')": "A quotation mark is not closed.",
    r"= *(?!true|false)(?i:true|false|yes|no)\b": "Write true or false, in small letters.",
    r"""= *(?:(?!true|false)[^\s\d"'\[{+-]|\d+[^\d\s,}\]#])|\nInvalid value""": (
        'Put words, times, dice and formulas between quotes, as in poll = "60s" or roll = "2d6+@wits".'
    ),
    r'\A[^"\n]*(?:"[^"\n]*"[^"\n]*)*"[^"\n]*\n': "A quotation mark is missing.",
    r"(?:\A|[\[{,.]) *\w+ \w[\w ]*[=\]].*\nExpected '": (
        "A name has no spaces: join its words with _ or -, or put it between quotes."
    ),
    r"\A[^=\n]*[^\W\x00-\x7f]": "Put a name with letters other than a to z between quotes.",
    r"\A[^#\n]*, *\}": "Take out the comma before }.",
    r"\{.*\}.*\nUnclosed": "Put a comma between the parts in { }, and no quotation mark inside a text.",
    "": "A line is either a [section], or name = value. Anything in { } stays on one line.",
}
# By the first word of the type of pydantic's error.
_PROBLEMS = {
    "string": "{key} must be text in quotes.",
    "int": "{key} must be a whole number, without quotes.",
    "bool": "{key} must be true or false, without quotes.",
    "list": "{key} must be a list in square brackets, such as [3, 4].",
    "dict": "{key} must be a table, such as a section that begins with [{table}].",
    "model": "{key} must be a table, such as a section that begins with [{table}].",
}


class BadToml(Exception):
    """What is wrong with a text, in one line that begins with its line number."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")
        self.line, self.problem = line, problem


class BadValue(ValueError):
    """What is wrong with the value that the keys in `path` lead to.

    In `problem`, `{key}` stands for the last of those keys, `{table}` for all, and `{where}` for the others.
    """

    def __init__(self, problem: str, *path: Key) -> None:
        self.problem, self.path = problem, path

    def __str__(self) -> str:
        names = [key for key in self.path if isinstance(key, str)] or ["it"]
        where = f" in [{'.'.join(names[:-1])}]" if names[1:] else ""
        text = self.problem.replace("{where}", where).replace("{table}", ".".join(names))
        return " ".join(visible(text.replace("{key}", names[-1])).split())


class TomlText:
    """A text and the table that it holds. Raises `BadToml`."""

    def __init__(self, text: str) -> None:
        self._text = _PASTED.sub(lambda found: found["kept"] or " ", re.sub(r"\r\n?", "\n", text))
        lines = self._text.split("\n")
        if (offset := _too_many_dots(self._text)) is not None:
            raise BadToml(self._line_at(offset), _TOO_DEEP)
        try:
            self.table = tomllib.loads(self._text)
        except tomllib.TOMLDecodeError as error:
            position = _POSITION.search(str(error))
            number = int(position[1]) if position and position[1] else self._line_at(self._starts()[-1])
            complaint = _POSITION.sub("", str(error))
            evidence = f"{lines[number - 1][:_LONGEST_EVIDENCE]}\n{complaint[:_LONGEST_EVIDENCE]}"
            advice = next(advice for sign, advice in _ADVICE.items() if re.search(sign, evidence))
            raise BadToml(number, f"this is not valid TOML ({complaint}). {advice}") from None
        except (RecursionError, ValueError):
            longest = lines.index(max(lines, key=len)) + 1
            raise BadToml(longest, _TOO_DEEP) from None
        if _is_too_deep(self.table):
            raise BadToml(lines.index(max(lines, key=len)) + 1, _TOO_DEEP)

    def line_of(self, path: Iterable[Key]) -> int:
        """tomllib keeps no positions, so look for the shortest beginning of the text that has the path."""
        path, starts = _as_written(path, self.table), self._starts()

        def has_path(end: int) -> bool:
            return _as_written(path, tomllib.loads(self._text[:end])) == path

        return self._line_at(starts[bisect_left(starts[1:], True, key=has_path)])

    def _starts(self) -> list[int]:
        """Where each line begins, unless it continues a value."""
        starts, depth = [0], 0
        for token in _TOKEN.finditer(self._text.rstrip()):
            depth += (token[0] in "[{") - (token[0] in "]}")
            if token[0] == "\n" and not depth:
                starts.append(token.end())
        return starts

    def _line_at(self, offset: int) -> int:
        return self._text.count("\n", 0, offset) + 1


def _too_many_dots(text: str) -> int | None:
    """Where a name such as a.b.c gets too deep: tomllib would need time and memory by its square."""
    dots = 0
    for token in _DOT_OR_END_OF_NAME.finditer(text):
        dots = 0 if token[0] in "=,\n" else dots + (token[0] == ".")
        if dots > DEEPEST:
            return token.start()
    return None


def _is_too_deep(table: dict[str, Any]) -> bool:
    level: list[Any] = [table]
    for _ in range(DEEPEST + 1):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [value for values in inside for value in values if isinstance(value, dict | list)]
    return bool(level)


class Section(BaseModel):
    """A table whose keys are its fields. Another key is a mistake, and the nearest one is suggested."""

    model_config = ConfigDict(strict=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        if isinstance(table, dict):
            check_keys(table, cls.keys_known())
        return table

    @classmethod
    def keys_known(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items() if not field.exclude]


Item = TypeVar("Item")
OneOrMore = Annotated[list[Item], BeforeValidator(lambda value: value if type(value) is list else [value])]

_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)  # each is slow to make


def validate(shape: type[Shape], table: Any) -> Shape:
    """Make a `Section` or a dataclass from a table, or raise its first `BadValue`."""
    try:
        return cast(Shape, _adapter(shape).validate_python(table))
    except ValidationError as errors:
        error = errors.errors()[0]
    path, cause = error["loc"], error.get("ctx", {}).get("error")
    if isinstance(cause, BadValue):
        problem, path = cause.problem, (*path, *cause.path)
    elif error["type"] == "missing":
        problem = f"{path[-1]} is missing."
    else:
        usual = f"{{key}}: {cause or error['msg'].replace('Input should', 'it should')}."
        problem = _PROBLEMS.get(error["type"].partition("_")[0], usual)
    raise BadValue(problem, *_as_written(path, table))


@contextmanager
def under(*keys: Key) -> Iterator[None]:
    """The path of a `BadValue` raised within starts at these keys."""
    try:
        yield
    except BadValue as mistake:
        mistake.path = (*keys, *mistake.path)
        raise


def check_keys(keys: Iterable[str], known: Collection[str]) -> None:
    for key in keys:
        if key not in known:
            raise BadValue(f'there is no key "{key}"{{where}}. {suggestion(key, known)}', key)


def suggestion(word: str, known: Collection[str]) -> str:
    """What to write instead of an unknown word."""
    if near := nearest(word.casefold(), known):
        return f"Did you mean {near}?"
    return f"Use one of: {', '.join(known)}." if known else "There are none yet."


def _names_in(key: Key) -> list[str]:
    whole = str(key).strip().casefold()
    return [whole, *map(str.strip, whole.split(","))]


def _as_written(path: Iterable[Key], value: Any) -> tuple[Key, ...]:
    """The keys of a path that are really in a table, spelled as they are there."""
    found = []
    for key in path:
        written: Iterable[Key] = value if isinstance(value, dict) else ()
        if isinstance(value, list):
            written = range(len(value))
        if key not in written:  # a model may have put the keys in small letters, split one, or added some
            key = next((each for each in written if key in _names_in(each)), key)
        if key in written:
            found.append(key)
            value = value[key]
    return tuple(found)
