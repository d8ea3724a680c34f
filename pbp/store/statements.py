"""Statements that are compiled once, and then go straight to the database's driver.

Building and running one through SQLAlchemy takes many times as long as the database takes to answer it.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar

import sqlalchemy
from sqlalchemy import Dialect, Update, bindparam
from sqlalchemy.sql.compiler import SQLCompiler
from sqlmodel.sql.expression import Select, SelectOfScalar

from pbp.store.row import Row

__all__ = ["Prepared", "Select", "SelectOfScalar", "Selected", "Several", "Update", "prepared", "selected_by"]

Arguments = ParamSpec("Arguments")
Statement = TypeVar("Statement", covariant=True)
Convert = Callable[[Any], Any]
Selected = Sequence[type[Row] | None]  # a whole row of that table, or a single value


class Compiled(NamedTuple):
    sql: str
    constants: tuple[Any, ...]
    picks: Sequence[tuple[int, Convert | None]]  # for each parameter, its place in arguments and constants
    converters: Sequence[tuple[int, Convert]]  # of the columns that need one
    selected: Selected

    def parameters(self, arguments: Sequence[Any]) -> list[Any]:
        values = (*arguments, *self.constants)
        return [convert(values[at]) if convert else values[at] for at, convert in self.picks]

    def converted(self, found: Sequence[Sequence[Any]]) -> Sequence[Sequence[Any]]:
        rows: Sequence[Any] = list(map(list, found)) if self.converters else found
        for at, convert in self.converters:
            for values in rows:
                if values[at] is not None:
                    values[at] = convert(values[at])
        return rows


class Prepared(NamedTuple, Generic[Statement]):
    """A statement with its arguments, for `Session.exec`."""

    build: Callable[..., Statement]
    arguments: tuple[Any, ...]

    def compiled(self, dialect: Dialect) -> tuple[Compiled, list[Any]]:
        """With its arguments in one flat list."""
        flat: list[Any] = []
        shape: list[int | None] = []
        for argument in self.arguments:
            if argument is None:
                shape.append(None)
            elif type(argument) is Several:
                shape.append(len(argument))
                flat += argument
            else:
                shape.append(_SINGLE)
                flat.append(argument)
        key = (self.build, dialect.name, *shape)
        if key not in _COMPILED:
            _COMPILED[key] = _compile(self.build, shape, dialect)
        return _COMPILED[key], flat


class Several(list[Any]):
    """An argument for `in_`. It repeats a value up to a power of two, so that few lengths are compiled."""

    def __init__(self, values: Iterable[Any]) -> None:
        super().__init__(values)
        self += self[:1] * ((1 << (len(self) - 1).bit_length()) - len(self))


_SINGLE = -1
_COMPILED: dict[tuple[Any, ...], Compiled] = {}


def prepared(build: Callable[Arguments, Statement]) -> Callable[Arguments, Prepared[Statement]]:
    """`build` is given placeholders, so it may ask of an argument only whether it is None."""
    return lambda *arguments: Prepared(build, arguments)  # type: ignore[return-value]


def selected_by(statement: object) -> Selected:
    described = statement.column_descriptions if isinstance(statement, sqlalchemy.Select) else ()
    return [each["expr"] if isinstance(each["expr"], type) else None for each in described]


def _compile(build: Callable[..., Any], shape: Sequence[int | None], dialect: Dialect) -> Compiled:
    names: list[str] = []

    def placeholder() -> Any:
        names.append(f"argument_{len(names)}")
        return bindparam(names[-1], None)

    def placeholders(size: int) -> Any:
        return placeholder() if size == _SINGLE else [placeholder() for _ in range(size)]

    statement = build(*(None if size is None else placeholders(size) for size in shape))
    compiler: SQLCompiler = statement.compile(dialect=dialect)
    expanded = compiler.construct_expanded_state()
    constants = {name: value for name, value in expanded.parameters.items() if name not in names}
    places = {name: at for at, name in enumerate((*names, *constants))}
    encoders = {
        name: bind.type.dialect_impl(dialect).bind_processor(dialect)
        for bind, name in compiler.bind_names.items()
    }
    decoders = [
        column.type.dialect_impl(dialect).result_processor(dialect, None)
        for column in statement.exported_columns
    ]
    return Compiled(
        sql=expanded.statement,
        constants=tuple(constants.values()),
        picks=[(places[name], encoders.get(name)) for name in expanded.positiontup or ()],
        converters=[(at, decode) for at, decode in enumerate(decoders) if decode],
        selected=selected_by(statement),
    )
