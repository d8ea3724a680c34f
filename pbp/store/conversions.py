"""How a value of each type of column goes to the database's driver, and comes back."""

from collections.abc import Callable
from datetime import UTC, datetime
from json import JSONDecoder, JSONEncoder
from typing import Any

from sqlalchemy import JSON, Boolean, Dialect
from sqlalchemy.types import TypeEngine
from sqlmodel.sql.sqltypes import UTCDateTime

Convert = Callable[[Any], Any]

_JSON = JSONDecoder()
_UTC_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EPOCH = _UTC_EPOCH.replace(tzinfo=None)
# SQLAlchemy's own conversions store the same, but take three to five calls for each value.
_TO_SQLITE: dict[type, Convert] = {
    Boolean: int,
    UTCDateTime: lambda moment: (_EPOCH + (moment - _UTC_EPOCH)).isoformat(" ", "microseconds"),
    JSON: JSONEncoder(check_circular=False).encode,
}
_FROM_SQLITE: dict[type, Convert] = {
    Boolean: bool,
    UTCDateTime: lambda stored: datetime.fromisoformat(f"{stored}Z"),
    JSON: lambda stored: _JSON.raw_decode(stored)[0] if type(stored) is str else stored,  # or a number
}


def encoder_of(kind: TypeEngine[Any], dialect: Dialect) -> Convert | None:
    quick = _TO_SQLITE.get(type(kind)) if dialect.name == "sqlite" else None
    return quick or kind.dialect_impl(dialect).bind_processor(dialect)


def decoder_of(kind: TypeEngine[Any], dialect: Dialect) -> Convert | None:
    quick = _FROM_SQLITE.get(type(kind)) if dialect.name == "sqlite" else None
    return quick or kind.dialect_impl(dialect).result_processor(dialect, None)
