"""`/health` and `/metrics`. They give only counts, so they need no sign-in."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict, dataclass
from datetime import datetime

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from sqlmodel import Session, col, func, select

from pbp.bot.incidents import is_alive
from pbp.errors import OperationError
from pbp.games.context import utc_now
from pbp.store.database import Database
from pbp.store.tables import Arrival, Delivery, GameRow, Incident, Reply


@dataclass(frozen=True)
class Vitals:
    games: int
    entries: int
    unattended_forums: int
    troubles: int
    unplayed: int
    undelivered_replies: int

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("pbp_games", "Games in the database.", self.games)
        yield CounterMetricFamily("pbp_entries", "Ledger entries of all games.", self.entries)
        yield GaugeMetricFamily(
            "pbp_unattended_forums", "Forums with no bot at work.", self.unattended_forums
        )
        yield GaugeMetricFamily("pbp_troubles", "Forums and games in trouble.", self.troubles)
        yield GaugeMetricFamily("pbp_unplayed", "Posts and messages read but not played.", self.unplayed)
        yield GaugeMetricFamily("pbp_undelivered_replies", "Replies not yet seen.", self.undelivered_replies)


def vitals(session: Session, forums: Collection[str], now: datetime) -> Vitals:
    # By way of the games, so that the index on game and state spares reading every reply ever sent.
    undelivered = select(func.count()).where(
        col(Reply.game).in_(select(GameRow.name)),
        col(Reply.state).in_([state for state in Delivery if state != Delivery.DELIVERED]),
    )
    return Vitals(
        games=session.exec(select(func.count()).select_from(GameRow)).one(),
        entries=int(session.exec(select(func.sum(GameRow.length))).one() or 0),
        unattended_forums=sum(not is_alive(session, forum, now) for forum in forums),
        troubles=session.exec(select(func.count()).select_from(Incident)).one(),
        unplayed=session.exec(select(func.count()).select_from(Arrival)).one(),
        undelivered_replies=session.exec(undelivered).one(),
    )


def monitoring(database: Database, forums: Callable[[], Collection[str]]) -> APIRouter:
    router = APIRouter()

    def measure() -> Vitals:
        with database.reading() as session:
            return vitals(session, forums(), utc_now())

    @router.get("/health")
    def health() -> Response:
        """A forum's own outage is no reason to restart the bot, so troubles leave the status at 200."""
        try:
            found = measure()
        except OperationError:
            return JSONResponse({"status": "no database"}, 503)
        status = "stalled" if found.unattended_forums else "troubled" if found.troubles else "ok"
        return JSONResponse({"status": status, **asdict(found)}, 503 if found.unattended_forums else 200)

    @router.get("/metrics")
    def metrics() -> Response:
        registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        registry.register(measure())
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    return router
