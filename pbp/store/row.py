"""The base of every table."""

from functools import cache
from typing import Any, NamedTuple

from sqlalchemy.orm import class_mapper
from sqlmodel import SQLModel
from sqlmodel.main import SQLModelMetaclass

# Beside its values, a stored row keeps these.
CHANGED = "_changed"  # the names of the values that have yet to be saved
QUEUE = "_queue"  # the unsaved rows of the session that last held it, by their `id()`


class _Column:
    """Only the table gives the ORM's attribute, so a row's own value is read without a call to the ORM."""

    def __init__(self, attribute: object) -> None:
        self._attribute = attribute

    def __get__(self, row: object, _table: object) -> object:
        if row is not None:
            raise AttributeError  # it was made without this value
        return self._attribute


class _WithoutOrmState(SQLModelMetaclass):
    def __init__(cls, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for name in cls.model_fields:
            type.__setattr__(cls, name, _Column(vars(cls)[name]))

    def __call__(cls, **values: Any) -> Any:
        row: Any = object.__new__(cls)  # type: ignore[arg-type]
        own, layout = vars(row), layout_of(cls)
        own.update(layout.defaults)
        for name in layout.mutable:
            own[name] = own[name].copy()
        own.update(values)
        return row


class Row(SQLModel, metaclass=_WithoutOrmState):
    """SQLModel declares the table and builds its SQL. A row only holds values, and notes their changes.

    Replace a list or a dictionary whole, since a change within it is not noticed.
    """

    def __setattr__(self, name: str, value: Any) -> None:
        own = vars(self)
        if CHANGED in own and own[name] != value:
            own[CHANGED].add(name)
            own[QUEUE].setdefault(id(self), self)
        own[name] = value

    def __eq__(self, other: object) -> bool:
        return self is other


class Layout(NamedTuple):
    columns: tuple[str, ...]
    key: tuple[str, ...]
    defaults: dict[str, Any]
    mutable: tuple[str, ...]  # the defaults of which each new row needs its own copy


@cache
def layout_of(table: type[Row]) -> Layout:
    mapper = class_mapper(table)
    names: dict[object, str] = {column: name for name, column in mapper.columns.items()}
    defaults = {name: field.default for name, field in table.model_fields.items() if not field.is_required()}
    return Layout(
        columns=tuple(names.values()),
        key=tuple(names[column] for column in mapper.primary_key),
        defaults=defaults,
        mutable=tuple(name for name, value in defaults.items() if isinstance(value, list | dict)),
    )


def key_of(row: Row) -> tuple[Any, ...]:
    return tuple(map(vars(row).__getitem__, layout_of(type(row)).key))
