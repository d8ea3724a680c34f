"""One transaction's rows: each is loaded as one object, and what changes in it is saved.

It stands in for SQLAlchemy's `Session`, whose bookkeeping would take most of the bot's time.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Self, TypeVar, TypeVarTuple, overload
from weakref import ref

from sqlalchemy import Connection, TextClause, UpdateBase
from sqlalchemy.exc import DBAPIError, NoResultFound
from sqlalchemy.orm.exc import StaleDataError

from pbp.store import row_statements
from pbp.store.backends import Backend
from pbp.store.row import CHANGED, QUEUE, Row, key_of, layout_of
from pbp.store.statements import Prepared, Select, Selected, SelectOfScalar, selected_by

Value = TypeVar("Value")
Values = TypeVarTuple("Values")
AnyRow = TypeVar("AnyRow", bound=Row)
Other = UpdateBase | TextClause
_MOST_HELD = 10_000  # rows, before those that nobody uses any more are let go


class Found(list[Value]):
    def first(self) -> Value | None:
        return self[0] if self else None

    def one(self) -> Value:
        [only] = self
        return only


class Session:
    """A context. One that writes is committed on leaving it, unless there was an error."""

    def __init__(self, backend: Backend, begin: Sequence[str], *, writes: bool) -> None:
        self._backend, self._begin, self._writes = backend, begin, writes
        self.engine = backend.engine
        self.after_commit: set[Callable[[Session], None]] = set()
        self._held: dict[tuple[Any, ...], ref[Row]] = {}  # by table and key
        self._most_held = _MOST_HELD
        self._unsaved: dict[int, Row] = {}  # in the order of their first changes
        self._may_be_stale = False  # a statement may have changed or deleted rows that are held

    def __enter__(self) -> Self:
        try:
            self._driver = self._backend.begin(self._begin)
        except self._backend.errors as error:
            raise self._backend.explained(error) from error
        self._cursor = self._driver.cursor()
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        try:
            if isinstance(error, self._backend.errors):
                raise error
            if self._writes and not error:
                self.flush()
                self._driver.commit()
                for then in self.after_commit:
                    then(self)
        except self._backend.errors as failure:
            raise self._backend.explained(failure) from failure
        finally:
            self._unsaved.clear()
            self._backend.release(self._driver)

    def attempt(self, work: Callable[[], Value]) -> Value | Exception:
        """If it fails, only its own changes are taken back. No row may be used both in it and after it."""
        self.flush()
        self._cursor.execute("SAVEPOINT attempt")
        outcome: Value | Exception
        try:
            outcome = work()
            self.flush()
        except Exception as error:
            self._take_back_attempt(error)
            outcome = self._backend.explained(error) if isinstance(error, self._backend.errors) else error
        self._cursor.execute("RELEASE attempt")
        self._held, self._may_be_stale = {}, False
        return outcome

    def _take_back_attempt(self, cause: Exception) -> None:
        self._unsaved.clear()
        try:
            self._cursor.execute("ROLLBACK TO attempt")
        except self._backend.errors:
            raise cause from None  # such as a full disk, which has ended the whole transaction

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
        if type(statement) is Prepared:
            found, selected = self._run(statement)
        else:
            result = self._connection.execute(statement)
            found, selected = result.all() if result.returns_rows else (), selected_by(statement)
        self._may_be_stale |= not selected
        if not found:
            return Found()
        if len(selected) == 1:
            [table] = selected
            return Found([self._row(table, each) if table else each[0] for each in found])
        return Found(
            [self._rows_in(each, selected) for each in found] if any(selected) else map(tuple, found)
        )

    def get(self, table: type[AnyRow], key: Any, *, lock: bool = False) -> AnyRow | None:
        """With `lock`, others who ask for the lock wait until this transaction ends."""
        key = key if isinstance(key, tuple) else (key,)
        row: Any = None if lock or self._may_be_stale else self._held_at((table, *key))
        return row or self.exec(row_statements.finding(table, key, lock=lock)).first()

    def get_one(self, table: type[AnyRow], key: Any, *, lock: bool = False) -> AnyRow:
        if row := self.get(table, key, lock=lock):
            return row
        raise NoResultFound(f"A row of {table.__name__} is missing.")

    def add(self, row: Row) -> None:
        """A new row, or one from an earlier transaction whose changes this one should save."""
        if CHANGED in vars(row):
            self._hold(row, (type(row), *key_of(row)))
        self._unsaved.setdefault(id(row), row)

    def put(self, row: Row) -> None:
        """Add it, or overwrite the stored row that has its key."""
        if stored := self.get(type(row), key_of(row)):
            stored.sqlmodel_update(vars(row))
        else:
            self.add(row)

    def delete(self, row: Row) -> None:
        self._unsaved.pop(id(row), None)
        if vars(row).pop(CHANGED, None) is not None:
            self.delete_by_key(type(row), key_of(row))

    def delete_by_key(self, table: type[Row], key: tuple[Any, ...]) -> None:
        self.flush()
        self._run(row_statements.deleting(table, key))
        self._held.pop((table, *key), None)

    def flush(self) -> None:
        """Save what has changed, which gives new rows their ids. Every statement does so first."""
        for row in list(self._unsaved.values()):
            self._save(row)
            # Only now, so that a transaction whose error was caught cannot be committed without the row.
            del self._unsaved[id(row)]

    def _save(self, row: Row) -> None:
        own = vars(row)
        if CHANGED not in own:
            if found := self._run(row_statements.inserting(row))[0]:
                [[own["id"]]] = found
            self._hold(row, (type(row), *key_of(row)))
        elif own[CHANGED]:
            self._run(row_statements.updating(row, tuple(sorted(own[CHANGED]))))
            if not self._cursor.rowcount:
                raise StaleDataError(f"A row of {type(row).__name__} was deleted while it was in use.")
        own[CHANGED] = set()

    def _run(self, statement: Prepared[Any]) -> tuple[Sequence[Sequence[Any]], Selected]:
        compiled = statement.compiled(self.engine.dialect)
        try:
            return compiled.run(self._cursor, statement.arguments), compiled.selected
        except self._backend.errors as error:
            raise DBAPIError(compiled.sql, None, error) from error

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
        if not (row := self._held_at(key)):
            self._hold(row := object.__new__(table), key)
            own[CHANGED] = set()
        vars(row).update(own)
        return row

    def _held_at(self, key: tuple[Any, ...]) -> Row | None:
        return held() if (held := self._held.get(key)) else None

    def _hold(self, row: Row, key: tuple[Any, ...]) -> None:
        """Weakly, since one transaction may read a whole ledger."""
        vars(row)[QUEUE], self._held[key] = self._unsaved, ref(row)
        if len(self._held) > self._most_held:
            self._held = {key: held for key, held in self._held.items() if held()}
            self._most_held = max(_MOST_HELD, 2 * len(self._held))
