"""The database's tables. A change here needs a migration in `migrations/versions`."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Index, String, UniqueConstraint
from sqlmodel import Field

from pbp.store.row import Row
from pbp_adapters.posts import Thread


class GameRow(Row, table=True):
    __tablename__ = "game"

    name: str = Field(primary_key=True)
    system: str = ""
    table_id: str = ""
    public_key: str = ""
    home_url: str
    terms: str = ""  # a digest of the set-up that the thread was last told
    length: int = 0
    head: str
    receipted: int = 0  # the last entry that a reply covers
    due_at: datetime | None = None
    off_record: Any | None = Field(default=None, sa_type=JSON)  # see `off_record.py`; replaced whole


class GameState(StrEnum):
    REQUESTED = "requested"  # an admin has yet to approve it
    RUNNING = "running"
    PAUSED = "paused"  # by an admin. A GM's `pause` stops only the clock, and is part of the game's state.
    ENDED = "ended"


class Listing(Row, table=True):
    """A game that exists, whether or not it has begun. Change it through `Listings.change`."""

    __tablename__ = "listing"

    game: str = Field(primary_key=True)
    forum: str  # as in the config
    from_file: bool  # then it is played only while the config has it
    state: GameState = Field(default=GameState.RUNNING, sa_type=String)
    owner: str | None = None  # the account that began it on the forum
    # The keys of `GameConfig` that were set on the forum or at the desk
    settings: dict[str, Any] = Field(default={}, sa_type=JSON)
    house_text: str = ""
    revision: int = 0


class Entry(Row, table=True):
    """A line of the ledger. `body` and `parts` are the record, read by `entries.py`; the rest index it."""

    __tablename__ = "entry"
    __table_args__ = (
        Index("entry_by_request", "game", "request"),
        Index("entry_by_post", "post"),
        # Each of the log's broad filters covers the others, so that no mix of them has to open an entry.
        Index("entry_by_seat", "game", "seat", "seq", "kind", "character", "round"),
        Index("entry_by_kind", "game", "kind", "seq", "seat", "character", "round"),
        Index("entry_by_character", "game", "character", "seq", "seat", "kind", "round"),
        Index("entry_by_round", "game", "round", "seq", "seat", "kind", "character"),
        Index("entry_by_tale", "game", "tale", "seq", "seat", "kind", "character", "round"),
    )

    game: str = Field(primary_key=True, foreign_key="game.name")
    seq: int = Field(primary_key=True)
    kind: str  # as hashed: a kind or a verb. Show it, but decide by `body_of(entry).kind`.
    at: datetime
    seat: int | None = None
    post: int | None = Field(default=None, foreign_key="post.id")
    request: str | None = None
    character: str | None = None
    tale: str | None = None
    round: int | None = None
    likeness: str | None = None
    hidden: bool = False  # until it is revealed
    body: dict[str, Any] = Field(sa_type=JSON)
    parts: dict[str, Any] = Field(sa_type=JSON)
    digest: str
    head: str


class Flag(StrEnum):
    EDITED = "edited"
    DELETED = "deleted"
    ADDED = "added"
    UNDONE = "undone"
    SECRET = "secret"
    LATE = "late"
    REPEATED = "repeated"
    UNSHOWN = "unshown"  # the thread is only told that the log has it


class Flagged(Row, table=True):
    """A flag on an entry, which a later entry may have brought about."""

    __tablename__ = "flagged"

    game: str = Field(primary_key=True, foreign_key="game.name")
    flag: Flag = Field(primary_key=True, sa_type=String)
    seq: int = Field(primary_key=True)


class Tally(Row, table=True):
    """How often each face of one kind of die has come up for one seat."""

    __tablename__ = "tally"

    game: str = Field(primary_key=True, foreign_key="game.name")
    seat: int = Field(primary_key=True)  # 0: rolled by the bot, for nobody
    sides: int = Field(primary_key=True)
    counts: list[int] = Field(sa_type=JSON)


class StateRow(Row, table=True):
    """One key of a game's state: the fold of its ledger, kept so that no tick has to fold it."""

    __tablename__ = "fact"

    game: str = Field(primary_key=True, foreign_key="game.name")
    key: str = Field(primary_key=True)
    value: Any = Field(sa_type=JSON)


class Seat(Row, table=True):
    __tablename__ = "seat"
    __table_args__ = (Index("seat_by_account", "site", "account"),)

    game: str = Field(primary_key=True, foreign_key="game.name")
    number: int = Field(primary_key=True)
    site: str
    account: str | None  # None once forgotten; empty while it is enrolled, and known only by name
    name: str
    gm_as: str | None = None  # the name in `gms` that was bound to this account
    paid_until: datetime | None = None  # how far ahead it has used its rate: see `allowance.py`
    proxies: list[str] = Field(default=[], sa_type=JSON)  # names that it has claimed; replaced whole


class ThreadRow(Row, table=True):
    __tablename__ = "thread"
    __table_args__ = (UniqueConstraint("game", "site", "forum_id", name="thread_once"),)

    id: int = Field(default=None, primary_key=True)
    game: str = Field(foreign_key="game.name")
    site: str
    forum_id: str
    url: str
    title: str = ""
    active: bool = True
    cursor: str | None = None  # of the last page
    cursor_post: str | None = None  # that the last page began with
    read_at: datetime  # when the last complete read began, by the forum's clock if the host's is ahead
    posted_at: datetime  # when someone else last posted
    audit_cursor: str | None = None  # the next older page to reread
    audit_post: str | None = None  # the last post of the page before it
    audited_at: datetime
    reread_at: datetime
    # The entry that tells of the game's leaving, until the thread has heard it
    move_notice: int | None = Field(default=None, sa_column_kwargs={"name": "farewell"})
    move_notice_at: datetime | None = Field(default=None, sa_column_kwargs={"name": "farewell_at"})
    status_post: str | None = None
    status_digest: str = ""
    status_text: str = ""  # that has yet to be put into it

    @property
    def thread(self) -> Thread:
        return Thread(self.forum_id, self.url)


class PostRow(Row, table=True):
    """A post, as last seen."""

    __tablename__ = "post"
    __table_args__ = (
        UniqueConstraint("thread", "forum_id", name="post_once"),
        Index("post_by_position", "thread", "position"),
    )

    id: int = Field(default=None, primary_key=True)
    thread: int = Field(foreign_key="thread.id")
    forum_id: str
    position: int  # orders the thread; a post that appears late shares its predecessor's
    seat: int | None  # None for guests and the bot
    author: str
    own: bool = False
    proxied: bool = False  # it has no account, and plays for the seat that has claimed its name
    playable: bool  # not history, the bot's own or forgotten
    late: bool = False  # it appeared among posts that had been read
    forgotten: bool = False
    redacted_from: str = ""  # a digest of its text, if a forgotten name has been taken out of that
    url: str
    posted_at: datetime
    text: str
    html: str
    marked: Any | None = Field(default=None, sa_type=JSON)  # a `Marked`, where the game needs it
    tags: list[dict[str, Any]] = Field(default=[], sa_type=JSON)  # replaced whole, never changed
    missed: int = 0  # complete reads in a row that lacked it
    deleted: bool = False


class SeenMessage(Row, table=True):
    """A private message that has been seen."""

    __tablename__ = "letter"
    __table_args__ = (UniqueConstraint("mailbox", "forum_id", name="letter_once"),)

    id: int = Field(default=None, primary_key=True)
    mailbox: str
    forum_id: str


class ArrivalKind(StrEnum):
    POST = "post"
    EDIT = "edit"
    MERGED_POST = "merged-post"  # the forum has joined it to its author's last
    DELETION = "deletion"
    MESSAGE = "letter"
    STRAY_MESSAGE = "stray-letter"  # it could be meant for several games
    DESK = "desk"
    SHOWN = "shown"  # a reply has been seen in the thread
    MAILBOX_SHUT = "mailbox-shut"  # private messages cannot be read
    MAILBOX_OPEN = "mailbox-open"
    CLOCK_SET_BACK = "clock-set-back"
    PAUSE = "pause"
    RESUME = "resume"
    END = "end"


SENT_DIRECTLY = (ArrivalKind.MESSAGE, ArrivalKind.STRAY_MESSAGE, ArrivalKind.DESK)  # not by a post
FROM_ADMINS = (ArrivalKind.PAUSE, ArrivalKind.RESUME, ArrivalKind.END)


class Arrival(Row, table=True):
    """Something that has been read but not yet played."""

    __tablename__ = "arrival"
    __table_args__ = (Index("arrival_in_order", "game", "at", "id"),)

    id: int = Field(default=None, primary_key=True)
    game: str = Field(foreign_key="game.name")
    kind: ArrivalKind = Field(sa_type=String)
    at: datetime
    post: int | None = Field(default=None, foreign_key="post.id")
    seat: int | None = None
    text: str = ""
    before: str = ""  # the text that an edit replaced
    marked: Any | None = Field(default=None, sa_type=JSON)  # of each of those texts, as the post has it
    marked_before: Any | None = Field(default=None, sa_type=JSON)
    entry: int | None = None  # the last one that was shown


class Delivery(StrEnum):
    WAITING = "waiting"
    UNSURE = "unsure"  # it left, and no answer came
    ACCEPTED = "accepted"  # the forum said yes, but the post has not been seen
    HELD = "held"
    DELIVERED = "delivered"


class Reply(Row, table=True):
    """The outbox: a post or private message, from its writing until it has been seen."""

    __tablename__ = "reply"
    __table_args__ = (Index("reply_by_state", "game", "state"), Index("reply_by_entry", "game", "last"))

    id: int = Field(default=None, primary_key=True)
    game: str = Field(foreign_key="game.name")
    thread: int = Field(foreign_key="thread.id")
    under: str | None = None
    to_seat: int | None = None  # makes it a private message
    first: int
    last: int
    marker: str
    text: str
    state: Delivery = Field(default=Delivery.WAITING, sa_type=String)
    status: bool = False  # it is to become the status post
    refusals: int = 0
    sends: int = 0  # that the forum may have stored
    sent_at: datetime | None = None
    posted_at: datetime | None = None  # by the forum's clock

    @property
    def is_off_record(self) -> bool:
        """It covers no entry, so it cannot be written again."""
        return self.first > self.last


class DeskToken(Row, table=True):
    """What signs a name in `gms` or `admins` in to the desk."""

    __tablename__ = "desk_token"

    forum: str = Field(primary_key=True)  # both as in the config
    gm: str = Field(primary_key=True)
    digest: str
    signed_out: bool = False  # cookies of 0.1 hold the token itself, and are refused after that


class Incident(Row, table=True):
    """What is wrong with a forum or a game right now."""

    __tablename__ = "trouble"

    subject: str = Field(primary_key=True)  # see `incidents.Subject`
    message: str = ""
    cause: str = ""  # see `incidents.Cause`
    since: datetime
    until: datetime | None = None  # where it is a wait
    told: bool = False  # a GM has been written to


class Heartbeat(Row, table=True):
    """Whether any copy of the bot is at work on a forum."""

    __tablename__ = "heartbeat"

    forum: str = Field(primary_key=True)
    at: datetime
