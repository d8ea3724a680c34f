"""The first tables."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, get_args

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

_TYPES: Any = {str: sa.String, int: sa.Integer, bool: sa.Boolean, datetime: sa.DateTime(timezone=True)}
_FOREIGN_KEYS = {"game": "game.name", "thread": "thread.id", "post": "post.id"}  # by the column's name


def _table(name: str, primary_key: Sequence[str], unique: Sequence[str] = (), /, **types: Any) -> None:
    """A column may be null only if its type ends in `| None`."""
    parts: list[Any] = [sa.PrimaryKeyConstraint(*primary_key)]
    for column, hint in types.items():
        kind, *or_none = get_args(hint) or [hint]
        parts.append(sa.Column(column, _TYPES.get(kind, kind), nullable=bool(or_none)))
        if column in _FOREIGN_KEYS:
            parts.append(sa.ForeignKeyConstraint([column], [_FOREIGN_KEYS[column]]))
    if unique:
        parts.append(sa.UniqueConstraint(*unique, name=f"{name}_once"))
    op.create_table(name, *parts)


def upgrade() -> None:
    _table("desk_token", ["forum", "gm"], forum=str, gm=str, digest=str)
    _table(
        "game",
        ["name"],
        name=str,
        system=str,
        table_id=str,
        public_key=str,
        home_url=str,
        terms=str,
        length=int,
        head=str,
        receipted=int,
        due_at=datetime | None,
    )
    _table("heartbeat", ["forum"], forum=str, at=datetime)
    _table("letter", ["id"], ["mailbox", "forum_id"], id=int, mailbox=str, forum_id=str)
    _table("trouble", ["subject"], subject=str, message=str, since=datetime, told=bool)
    _table("fact", ["game", "key"], game=str, key=str, value=sa.JSON)
    _table("flagged", ["game", "flag", "seq"], game=str, flag=str, seq=int)
    _table(
        "seat",
        ["game", "number"],
        game=str,
        number=int,
        site=str,
        account=str | None,
        name=str,
        gm_as=str | None,
    )
    _table("tally", ["game", "seat", "sides"], game=str, seat=int, sides=int, counts=sa.JSON)
    _table(
        "thread",
        ["id"],
        ["game", "site", "forum_id"],
        id=int,
        game=str,
        site=str,
        forum_id=str,
        url=str,
        title=str,
        active=bool,
        cursor=str | None,
        cursor_post=str | None,
        read_at=datetime,
        posted_at=datetime,
        audit_cursor=str | None,
        audit_post=str | None,
        audited_at=datetime,
        reread_at=datetime,
        farewell=int | None,
        farewell_at=datetime | None,
        status_post=str | None,
        status_digest=str,
        status_text=str,
    )
    _table(
        "post",
        ["id"],
        ["thread", "forum_id"],
        id=int,
        thread=int,
        forum_id=str,
        position=int,
        seat=int | None,
        author=str,
        own=bool,
        playable=bool,
        late=bool,
        forgotten=bool,
        redacted_from=str,
        url=str,
        posted_at=datetime,
        text=str,
        html=str,
        tags=sa.JSON,
        missed=int,
        deleted=bool,
    )
    _table(
        "reply",
        ["id"],
        id=int,
        game=str,
        thread=int,
        under=str | None,
        to_seat=int | None,
        first=int,
        last=int,
        marker=str,
        text=str,
        state=str,
        status=bool,
        refusals=int,
        sends=int,
        sent_at=datetime | None,
        posted_at=datetime | None,
    )
    _table(
        "arrival",
        ["id"],
        id=int,
        game=str,
        kind=str,
        at=datetime,
        post=int | None,
        seat=int | None,
        text=str,
        before=str,
        entry=int | None,
    )
    _table(
        "entry",
        ["game", "seq"],
        game=str,
        seq=int,
        kind=str,
        at=datetime,
        seat=int | None,
        post=int | None,
        request=str | None,
        character=str | None,
        tale=str | None,
        round=int | None,
        likeness=str | None,
        hidden=bool,
        body=sa.JSON,
        parts=sa.JSON,
        digest=str,
        head=str,
    )
    op.create_index("seat_by_account", "seat", ["site", "account"])
    op.create_index("post_by_position", "post", ["thread", "position"])
    op.create_index("reply_by_entry", "reply", ["game", "last"])
    op.create_index("reply_by_state", "reply", ["game", "state"])
    op.create_index("arrival_in_order", "arrival", ["game", "at", "id"])
    op.create_index("entry_by_character", "entry", ["game", "character", "seq", "seat", "kind", "round"])
    op.create_index("entry_by_kind", "entry", ["game", "kind", "seq", "seat", "character", "round"])
    op.create_index("entry_by_post", "entry", ["post"])
    op.create_index("entry_by_request", "entry", ["game", "request"])
    op.create_index("entry_by_round", "entry", ["game", "round", "seq", "seat", "kind", "character"])
    op.create_index("entry_by_seat", "entry", ["game", "seat", "seq", "kind", "character", "round"])
    op.create_index("entry_by_tale", "entry", ["game", "tale", "seq", "seat", "kind", "character", "round"])
