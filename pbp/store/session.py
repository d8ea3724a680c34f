"""One transaction's rows: each is loaded as one object, and what changes in it is saved.

It stands in for SQLAlchemy's `Session`, whose bookkeeping would take most of the bot's time.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import Any, TypeVar, TypeVarTuple, overload
from weakref import WeakValueDictionary

from sqlalchemy import Connection, TextClause, UpdateBase
from sqlalchemy.exc import DBAPIError, NoResultFound
from sqlalchemy.orm.exc import StaleDataError
from sqlmodel import delete, insert, select, update
from sqlmodel.sql.expression import Select, SelectOfScalar

from pbp.store.backends import Postgres, Sqlite
from pbp.store.row import CHANGED, QUEUE, Row, layout_of
from pbp.store.statements import Prepared, Selected, selected_by

Value = TypeVar("Value")
Values = TypeVarTuple("Values")
Other = UpdateBase | TextClause
AnyRow = TypeVar("AnyRow", bound=Row)


class Found(list[Value]):
    def first(self) -> Value | None:
        return self[0] if self else None

    def one(self) -> Value:
        [only] = self
        return only


class Session:
    def __init__(self, backend: Sqlite | Postgres) -> None:
        self._backend, self.engine = backend, backend.engine
        self.after_commit: set[Callable[[Session], None]] = set()
        self._driver = backend.connect()
        self._cursor = self._driver.cursor()
        self._rows: WeakValueDictionary[tuple[Any, ...], Row] = WeakValueDictionary()
        self._unsaved: dict[int, Row] = {}  # in the order of their first changes
        self._may_be_stale = False  # since a statement has changed rows in the database alone

    def begin(self, statements: Iterable[str]) -> None:
        """By those that the backend gives."""
        for statement in statements:
            self._cursor.execute(statement)

    def commit(self) -> None:
        self.flush()
        self._driver.commit()
        for then in self.after_commit:
            then(self)

    def close(self) -> None:
        """Whatever has not been committed is taken back."""
        self._unsaved.clear()
        self._backend.release(self._driver)

    def connection(self) -> Connection:
        """For what concerns whole tables, such as a migration."""
        self.flush()
        return self._connection

    @cached_property
    def _connection(self) -> Connection:
        connection = Connection(self.engine, self._driver)
        connection.begin()  # or Alembic would commit by itself
        return connection

    @overload
    def exec(self, statement: SelectOfScalar[Value] | Prepared[SelectOfScalar[Value]]) -> Found[Value]: ...
    @overload
    def exec(self, statement: Select[*Values] | Prepared[Select[*Values]]) -> Found[tuple[*Values]]: ...
    @overload
    def exec(self, statement: Other | Prepared[Other]) -> Found[Any]: ...
    def exec(self, statement: Any) -> Found[Any]:
        """Where one table or column is selected, it gives that. Otherwise it gives tuples."""
        if self._unsaved:
            self.flush()
        if isinstance(statement, Prepared):
            found, selected = self._run(statement)
        else:
            result = self._connection.execute(statement)
            found, selected = result.all() if result.returns_rows else (), selected_by(statement)
        self._may_be_stale |= not selected
        return self._found(found, selected)

    def get(self, table: type[AnyRow], key: Any, *, lock: bool = False) -> AnyRow | None:
        """With `lock`, others who ask for the lock wait until this transaction ends."""
        key = key if isinstance(key, tuple) else (key,)
        row: Any = None if lock or self._may_be_stale else self._rows.get((table, *key))
        return row or self.exec(Prepared(_finding(table, lock), key)).first()

    def get_one(self, table: type[AnyRow], key: Any, *, lock: bool = False) -> AnyRow:
        if row := self.get(table, key, lock=lock):
            return row
        raise NoResultFound(f"A row of {table.__name__} is missing.")

    def add(self, row: Row) -> None:
        """A new row, or one from an earlier transaction whose changes this one should save."""
        if CHANGED in vars(row):
            self._hold(row)
        self._unsaved.setdefault(id(row), row)

    def put(self, row: Row) -> None:
        """In the place of any that has its key."""
        if stored := self.get(type(row), _key_of(row)):
            stored.sqlmodel_update(vars(row))
        else:
            self.add(row)

    def delete(self, row: Row) -> None:
        self._unsaved.pop(id(row), None)
        if vars(row).pop(CHANGED, None) is not None:
            self.flush()
            self._run(Prepared(_deleting(type(row)), _key_of(row)))
            self._rows.pop((type(row), *_key_of(row)), None)

    def flush(self) -> None:
        """Save what has changed, which gives new rows their ids. Every statement does so first."""
        unsaved = list(self._unsaved.values())
        self._unsaved.clear()
        for row in unsaved:
            if (changed := vars(row).get(CHANGED)) is None:
                self._insert(row)
            elif changed:
                self._update(row, changed)

    def _insert(self, row: Row) -> None:
        own, table = vars(row), type(row)
        columns = tuple(name for name in layout_of(table).columns if name != "id" or own[name])
        found, _ = self._run(Prepared(_inserting(table, columns), tuple(own[name] for name in columns)))
        if found:
            [[own["id"]]] = found
        own[CHANGED] = set()
        self._hold(row)

    def _update(self, row: Row, changed: set[str]) -> None:
        columns = tuple(sorted(changed))
        values = (*(vars(row)[name] for name in columns), *_key_of(row))
        self._run(Prepared(_updating(type(row), columns), values))
        if not self._cursor.rowcount:
            raise StaleDataError(f"A row of {type(row).__name__} was deleted while it was being changed.")
        changed.clear()

    def _hold(self, row: Row) -> None:
        vars(row)[QUEUE] = self._unsaved
        self._rows[type(row), *_key_of(row)] = row

    def _run(self, statement: Prepared[Any]) -> tuple[Sequence[Sequence[Any]], Selected]:
        compiled, arguments = statement.compiled(self.engine.dialect)
        try:
            self._cursor.execute(compiled.sql, compiled.parameters(arguments))
            found = self._cursor.fetchall() if self._cursor.description else ()
        except self.engine.dialect.loaded_dbapi.Error as error:
            raise DBAPIError(compiled.sql, None, error) from error
        return compiled.converted(found), compiled.selected

    def _found(self, found: Sequence[Sequence[Any]], selected: Selected) -> Found[Any]:
        if len(selected) == 1:
            [table] = selected
            return Found([self._row(table, each) if table else each[0] for each in found])
        return Found(
            [self._rows_in(each, selected) for each in found] if any(selected) else map(tuple, found)
        )

    def _rows_in(self, values: Sequence[Any], selected: Selected) -> tuple[Any, ...]:
        parts, start = [], 0
        for table in selected:
            end = start + (len(layout_of(table).columns) if table else 1)
            parts.append(self._row(table, values[start:end]) if table else values[start])
            start = end
        return tuple(parts)

    def _row(self, table: type[Row], values: Sequence[Any]) -> Row | None:
        """None where an outer join found nothing. One that is held already is brought up to date."""
        layout = layout_of(table)
        own = dict(zip(layout.columns, values, strict=True))
        key = (table, *map(own.__getitem__, layout.key))
        if key[1] is None:
            return None
        if (row := self._rows.get(key)) is None:
            row = self._rows[key] = object.__new__(table)
            own[CHANGED], own[QUEUE] = set(), self._unsaved
        vars(row).update(own)
        return row


def _key_of(row: Row) -> tuple[Any, ...]:
    return tuple(map(vars(row).__getitem__, layout_of(type(row)).key))


def _keyed(table: type[Row], key: Sequence[Any]) -> dict[str, Any]:
    return dict(zip(layout_of(table).key, key, strict=True))


@cache
def _finding(table: type[Row], lock: bool) -> Callable[..., Any]:
    every = select(table).with_for_update() if lock else select(table)
    return lambda *key: every.filter_by(**_keyed(table, key))


@cache
def _deleting(table: type[Row]) -> Callable[..., Any]:
    return lambda *key: delete(table).filter_by(**_keyed(table, key))


@cache
def _inserting(table: type[Row], columns: tuple[str, ...]) -> Callable[..., Any]:
    is_whole = columns == layout_of(table).columns
    inserting = insert(table) if is_whole else insert(table).returning(vars(table)["id"])
    return lambda *values: inserting.values(**dict(zip(columns, values, strict=True)))


@cache
def _updating(table: type[Row], columns: tuple[str, ...]) -> Callable[..., Any]:
    def build(*values: Any) -> Any:
        changes, key = dict(zip(columns, values, strict=False)), values[len(columns) :]
        return update(table).filter_by(**_keyed(table, key)).values(**changes)

    return build
