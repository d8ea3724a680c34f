"""The statements that find, insert, update and delete one row of any table."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from sqlalchemy.orm import class_mapper
from sqlmodel import delete, insert, select, update

from pbp.store.row import Row, key_of, layout_of
from pbp.store.statements import Prepared

Build = Callable[..., Any]


def finding(table: type[Row], key: Sequence[Any], *, lock: bool) -> Prepared[Any]:
    return _with(_finding(table, lock), key)


def inserting(row: Row) -> Prepared[Any]:
    """It returns the row's id, if that is left to the database."""
    own = vars(row)
    build, columns = _inserting(type(row), own.get("id", 0) is None)
    return _with(build, tuple(map(own.__getitem__, columns)))


def updating(row: Row, columns: tuple[str, ...]) -> Prepared[Any]:
    return _with(_updating(type(row), columns), (*map(vars(row).__getitem__, columns), *key_of(row)))


def deleting(table: type[Row], key: Sequence[Any]) -> Prepared[Any]:
    return _with(_deleting(table), key)


def _with(build: Build, values: Sequence[Any]) -> Prepared[Any]:
    """Unlike under `prepared`, None is bound like any other value, so one statement serves."""
    return Prepared(build, (object,) * len(values), values)


def _keyed(table: type[Row], key: Sequence[Any]) -> dict[str, Any]:
    return dict(zip(layout_of(table).key, key, strict=True))


@cache
def _finding(table: type[Row], lock: bool) -> Build:
    every = select(table).with_for_update() if lock else select(table)
    return lambda *key: every.filter_by(**_keyed(table, key))


@cache
def _inserting(table: type[Row], needs_id: bool) -> tuple[Build, Sequence[str]]:
    columns = [name for name in layout_of(table).columns if not (needs_id and name == "id")]
    statement = insert(table).returning(class_mapper(table).columns.id) if needs_id else insert(table)
    return lambda *values: statement.values(**dict(zip(columns, values, strict=True))), columns


@cache
def _updating(table: type[Row], columns: tuple[str, ...]) -> Build:
    def build(*values: Any) -> Any:
        changes, key = dict(zip(columns, values, strict=False)), values[len(columns) :]
        return update(table).filter_by(**_keyed(table, key)).values(**changes)

    return build


@cache
def _deleting(table: type[Row]) -> Build:
    return lambda *key: delete(table).filter_by(**_keyed(table, key))
