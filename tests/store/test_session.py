"""The session that stands in for SQLAlchemy's, on both kinds of database."""

from contextlib import nullcontext, suppress
from datetime import UTC, datetime, timedelta, timezone

import pytest
from sqlalchemy import JSON, Boolean, text
from sqlalchemy.dialects import sqlite
from sqlalchemy.orm.exc import StaleDataError
from sqlmodel import col, delete, func, select, update
from sqlmodel.sql.sqltypes import UTCDateTime

from pbp.errors import OperationError
from pbp.store import session
from pbp.store.conversions import decoder_of, encoder_of
from pbp.store.database import Database, DatabaseError
from pbp.store.requests import Notice, Via
from pbp.store.statements import Several, prepared
from pbp.store.tables import Arrival, ArrivalKind, Delivery, GameRow, PostRow, Seat, StateRow
from pbp_adapters.posts import Account

NOW = datetime(2027, 1, 1, 9, tzinfo=timezone(timedelta(hours=9)))
JSON_VALUES = ("7", 7, 2**70, 1.5, True, "“é”", "\ud800", [], {"a": [None, {"b": "c"}]})


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, tmp_path):
    database = Database(
        tmp_path / "pbp.db" if request.param == "sqlite" else request.getfixturevalue("postgres")
    )
    database.upgrade(tmp_path)
    with database.writing() as db:
        db.add_game("keep", "home")
    yield database
    database.close()


def seat(number, account=None):
    return Seat(game="keep", number=number, site="", account=account, name=f"Seat {number}")


@prepared
def numbers_of(numbers, account):
    return select(Seat.number).where(col(Seat.number).in_(numbers), Seat.account == account)


def test_a_row_is_one_object_whose_changes_each_statement_sees(database):
    with database.writing() as db:
        db.add(arrival := Arrival(game="keep", kind=ArrivalKind.POST, at=NOW))
        arrival.text = "first"
        assert db.exec(select(Arrival, PostRow).outerjoin(PostRow)) == [(arrival, None)]
        arrival.text = "second"
        assert db.exec(select(Arrival.id, Arrival.text)) == [(arrival.id, "second")]
        assert db.get(Arrival, arrival.id) is arrival
        db.exec(update(Arrival).values(text="third"))
        assert db.get(Arrival, arrival.id).text == arrival.text == "third"
        assert (arrival.at, arrival.at.tzinfo) == (NOW, UTC)
        db.exec(delete(Arrival))
        assert db.get(Arrival, arrival.id) is None


def test_a_row_of_an_earlier_transaction_saves_only_what_has_changed_in_it(database):
    with database.reading() as db:
        game = db.game("keep")
    with database.writing() as db:
        db.game("keep").terms = "new"
    game.length = 3
    with database.writing() as db:
        db.add(game)
    with database.reading() as db:
        assert (db.game("keep").terms, db.game("keep").length) == ("new", 3)


def test_nothing_is_kept_of_a_read_or_of_a_write_that_fails(database):
    def fail():
        with database.writing() as db:
            db.add(seat(1))
            db.flush()
            raise KeyError

    with database.reading() as db:
        db.game("keep").length = 3
    with pytest.raises(KeyError):
        fail()
    with database.reading() as db:
        assert (db.game("keep").length, db.exec(select(Seat))) == (0, [])


def test_a_key_can_be_used_again_and_a_deleted_row_cannot_be_changed(database):
    with database.writing() as db:
        db.add(never_stored := seat(1))
        db.delete(never_stored)
        db.add(old := seat(2, "old"))
        db.flush()
        db.delete(old)
        db.add(seat(2, "new"))
        db.put(seat(2, "newer"))
        [stored] = db.exec(select(Seat))
        assert (stored.number, stored.account) == (2, "newer")
        db.exec(delete(Seat))
    stored.name = "Gone"
    with pytest.raises(StaleDataError), database.writing() as db:
        db.add(stored)


def test_the_drivers_error_is_known_within_a_transaction_and_is_one_line_outside(database):
    known = []

    def add_again():
        with database.writing() as db:
            db.add(GameRow(name="keep", home_url="", head=""))
            try:
                db.flush()
            except DatabaseError as error:
                known.append(error)
                raise

    with pytest.raises(OperationError, match=r"cannot be used: .*(UNIQUE|unique)[^\n]*\.$"):
        add_again()
    assert known


@pytest.mark.parametrize("bad", [{"number": 1}, {"number": 2, "account": "\ud800"}])
def test_a_row_that_cannot_be_saved_fails_its_transaction_even_if_the_error_is_caught(database, bad):
    """Any query saves first, so the error may come within the rules, whose errors are caught."""

    def go_on():
        with database.writing() as db:
            for row in (seat(1), seat(**bad), seat(3)):
                db.add(row)
            with suppress(Exception):
                db.exec(select(Seat))

    with pytest.raises((OperationError, UnicodeEncodeError)):
        go_on()
    with database.reading() as db:
        assert db.exec(select(Seat)) == []


@pytest.mark.parametrize("bad", [{"number": 1}, {"number": 3, "account": "\ud800"}])
def test_an_attempt_that_fails_takes_back_only_its_own_changes(database, bad):
    def add(*seats):
        db.game("keep").length += 1
        for row in seats:
            db.add(row)
        return len(seats)

    with database.writing() as db:
        assert db.attempt(lambda: add(seat(1))) == 1
        assert isinstance(db.attempt(lambda: add(seat(2), seat(**bad))), OperationError | UnicodeEncodeError)
        assert db.attempt(lambda: add(seat(4))) == 1
    with database.reading() as db:
        assert (db.game("keep").length, sorted(db.exec(select(Seat.number)))) == (2, [1, 4])


def test_a_full_disk_fails_every_attempt_of_the_transaction_and_is_named(tmp_path):
    database = Database(tmp_path / "pbp.db")
    database.upgrade(tmp_path)

    def fill():
        with database.writing() as db:
            db.exec(text("PRAGMA max_page_count=1"))  # it never goes below the present size
            db.attempt(lambda: db.add_game("first", "home"))
            db.attempt(lambda: db.add_game("second", "home" * 100_000))

    with pytest.raises(OperationError, match="disk is full"):
        fill()
    with database.reading() as db:
        assert db.game_names() == []
    database.close()


def test_new_rows_do_not_share_a_list():
    seat(1).proxies.append("Ash")
    assert seat(2).proxies == []


@pytest.mark.parametrize("kind", ["reading", "writing"])
@pytest.mark.parametrize("asks_again", [False, True])
def test_a_connection_that_is_lost_logs_no_traceback(postgres, tmp_path, caplog, kind, asks_again):
    database = Database(postgres)
    database.upgrade(tmp_path)
    lost = pytest.raises(OperationError) if asks_again or kind == "writing" else nullcontext()
    with lost, getattr(database, kind)() as db:
        process = db.exec(select(func.pg_backend_pid())).one()
        with database.reading() as other:
            other.exec(select(func.pg_terminate_backend(process, 10_000)))
        if asks_again:
            db.game("keep")
    with database.reading() as db:
        assert db.game("keep") is None
    database.close()
    assert caplog.records == []


def test_a_notice_that_another_copy_has_changed_is_left_as_it_is(database):
    with database.writing() as db:
        request = db.requests.ask("home", sender := Account("1", "Nia"), "login", Via.LOBBY, NOW)
        db.notices.queue(request, sender, ())
        [notice] = db.notices.of("home")
        db.exec(update(Notice).values(tries=1))
        assert not db.notices.change(notice, state=Delivery.UNSURE)
        assert db.exec(select(Notice.state)) == [Delivery.WAITING]


def test_a_prepared_statement_takes_none_and_lists_of_any_length(database):
    with database.writing() as db:
        for number in range(1, 7):
            db.add(seat(number, "odd" if number % 2 else None))
        for last in range(7):
            numbers = range(1, last + 1)
            assert sorted(db.exec(numbers_of(Several(numbers), "odd"))) == list(numbers[::2])
            assert sorted(db.exec(numbers_of(Several(numbers), None))) == list(numbers[1::2])


def test_rows_that_nobody_holds_are_let_go(database, monkeypatch):
    monkeypatch.setattr(session, "_MOST_HELD", 10)
    with database.writing() as db:
        game = db.game("keep")
        for number in range(100):
            db.add(StateRow(game="keep", key=str(number), value=number))
            db.flush()
        assert len(db._held) <= 10
        assert db.game("keep") is game


@pytest.mark.parametrize(
    ("kind", "values"),
    [(JSON(), JSON_VALUES), (Boolean(), (True, False)), (UTCDateTime(), (NOW, NOW.replace(microsecond=1)))],
)
def test_sqlite_is_given_the_same_values_as_sqlalchemy_gives_it(kind, values):
    dialect = sqlite.dialect()
    theirs = kind.dialect_impl(dialect).bind_processor(dialect)
    assert list(map(encoder_of(kind, dialect), values)) == list(map(theirs, values))
    assert [decoder_of(kind, dialect)(theirs(value)) for value in values] == list(values)
