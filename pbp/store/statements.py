"""Statements that are compiled once, and then go straight to the database's driver.

Building and running one through SQLAlchemy takes many times as long as the database takes to answer it.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from types import NoneType
from typing import Any, Generic, ParamSpec, TypeVar

import sqlalchemy
from sqlalchemy import Dialect, Update, bindparam
from sqlalchemy.engine.interfaces import DBAPICursor
from sqlalchemy.sql.compiler import SQLCompiler
from sqlmodel.sql.expression import Select, SelectOfScalar

from pbp.store.conversions import Convert, decoder_of, encoder_of
from pbp.store.row import Row

__all__ = ["Prepared", "Select", "SelectOfScalar", "Selected", "Several", "Update", "prepared", "selected_by"]

Arguments = ParamSpec("Arguments")
Statement = TypeVar("Statement", covariant=True)
Conversions = Sequence[tuple[int, Convert]]  # of the values that need one, by their places
Selected = Sequence[type[Row] | None]  # a whole row of that table, or a single value
Shape = tuple[type | int, ...]  # each argument's type, or for `Several` its length


class Several(list[Any]):
    """An argument for `in_`. It repeats a value up to a power of two, so that few lengths are compiled."""

    def __init__(self, values: Iterable[Any]) -> None:
        super().__init__(values)
        self += self[:1] * ((1 << (len(self) - 1).bit_length()) - len(self))


@dataclass(slots=True)
class Compiled:
    sql: str
    constants: Sequence[Any]
    order: Sequence[int]  # each SQL parameter's index in the arguments followed by the constants
    encoding: Conversions
    decoding: Conversions
    selected: Selected

    def run(self, cursor: DBAPICursor, arguments: Sequence[Any]) -> Sequence[Sequence[Any]]:
        given = [*arguments, *self.constants]
        for at, encode in self.encoding:
            if given[at] is not None:
                given[at] = encode(given[at])
        cursor.execute(self.sql, tuple(map(given.__getitem__, self.order)))
        found: Sequence[Any] = cursor.fetchall() if cursor.description else ()
        if found and self.decoding:
            found = list(map(list, found))
            for at, decode in self.decoding:
                for values in found:
                    if values[at] is not None:
                        values[at] = decode(values[at])
        return found


_COMPILED: dict[tuple[object, Shape, str], Compiled] = {}


@dataclass(slots=True)
class Prepared(Generic[Statement]):
    """A statement with its arguments, for `Session.exec`."""

    build: Callable[..., Statement]
    shape: Shape
    arguments: Sequence[Any]  # with each `Several` spread out

    def compiled(self, dialect: Dialect) -> Compiled:
        key = self.build, self.shape, dialect.name
        return _COMPILED.get(key) or _COMPILED.setdefault(key, _compile(self.build, self.shape, dialect))


def prepared(build: Callable[Arguments, Statement]) -> Callable[Arguments, Prepared[Statement]]:
    """`build` is given placeholders, so it may ask of an argument only whether it is None."""

    def with_arguments(*arguments: Any) -> Prepared[Statement]:
        shape: Shape = tuple(map(type, arguments))
        if Several not in shape:
            return Prepared(build, shape, arguments)
        sizes: list[type | int] = []
        flat: list[Any] = []
        for argument in arguments:
            is_several = type(argument) is Several
            sizes.append(len(argument) if is_several else type(argument))
            flat += argument if is_several else (argument,)
        return Prepared(build, tuple(sizes), flat)

    return with_arguments  # type: ignore[return-value]


def selected_by(statement: object) -> Selected:
    described = statement.column_descriptions if isinstance(statement, sqlalchemy.Select) else ()
    return [each["expr"] if isinstance(each["expr"], type) else None for each in described]


def _compile(build: Callable[..., Any], shape: Shape, dialect: Dialect) -> Compiled:
    names: list[str] = []

    def placeholder(kind: type | int) -> Any:
        if isinstance(kind, int):
            return [placeholder(object) for _ in range(kind)]
        names.append(f"argument_{len(names)}")
        return None if kind is NoneType else bindparam(names[-1], None)

    statement = build(*map(placeholder, shape))
    compiler: SQLCompiler = statement.compile(dialect=dialect)
    expanded = compiler.construct_expanded_state()
    constants = {name: value for name, value in expanded.parameters.items() if name not in names}
    places = {name: at for at, name in enumerate((*names, *constants))}
    kinds = {places[name]: bind.type for bind, name in compiler.bind_names.items() if name in places}
    encoders = ((at, encoder_of(kind, dialect)) for at, kind in kinds.items())
    decoders = enumerate(decoder_of(column.type, dialect) for column in statement.exported_columns)
    return Compiled(
        sql=expanded.statement,
        constants=tuple(constants.values()),
        order=[places[name] for name in expanded.positiontup or ()],
        encoding=[(at, encode) for at, encode in encoders if encode],
        decoding=[(at, decode) for at, decode in decoders if decode],
        selected=selected_by(statement),
    )
