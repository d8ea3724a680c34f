"""The lobby: a thread in which anyone may ask for a game."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from hashlib import sha256

from pbp.bot.read.requests import MOST_REQUESTS, requests_in
from pbp.bot.read.threads import bot_account
from pbp.games.context import App, ForumContext, site_of
from pbp.store.requests import Lobby, Notice, Via
from pbp.store.tables import Delivery
from pbp.store.transaction import Transaction
from pbp_adapters.forum import Forum
from pbp_adapters.pages import read_to_end
from pbp_adapters.posts import Account, Post, Thread


def read_lobby(app: App, context: ForumContext, lobby: Thread) -> None:
    """What it holds when it is first read is history."""
    forum, place, began = context.forum, f"lobby {site_of(context.forum)}/{lobby.id}", app.clock()
    with app.database.reading() as db:
        row, known = db.requests.lobby(place), db.seen_messages(place).newest()
        awaits_answer = bool(_sent_before(db, context))
    bot, cursor = bot_account(forum), row.cursor if row else None
    # Before the pages, so that one that is approved in between is not missed.
    held = forum.held_posts(lobby, cursor) if awaits_answer else ()
    read = read_to_end(forum, lobby, cursor, known.__contains__)
    own = [post for post in read.posts if bot and post.author_id == bot.id]
    asking = [(post, dict(_requests(post, forum))) for post in read.posts if post not in own]
    with app.database.writing() as db:
        seen = db.seen_messages(place)
        for post in read.posts:
            if post.id not in known and post.id not in seen:
                seen.add(post.id)
        for post, requests in asking:
            new = {key: text for key, text in requests.items() if key not in seen}
            for key in new:
                seen.add(key)
            if row and post.author_id:
                sender = Account(post.author_id, post.author)
                for text in list(dict.fromkeys(new.values()))[:MOST_REQUESTS]:
                    db.requests.ask(context.name, sender, text, Via.LOBBY, began, post.id)
        _confirm(db, context, [*held, *own], began)
        row = row or Lobby(place=place, cursor="")
        row.cursor = read.pages[-1].cursor
        db.requests.add(row)


def _requests(post: Post, forum: Forum) -> Iterator[tuple[str, str]]:
    """Each under a key of its own: a post may gain one by an edit, or by a merge with its author's next."""
    counts = Counter[str]()
    for text in requests_in(post, forum):
        counts[text] += 1
        yield f"{post.id} {sha256(text.encode()).hexdigest()[:16]} {counts[text]}", text


def _sent_before(db: Transaction, context: ForumContext) -> list[Notice]:
    return [notice for notice in db.notices.of(context.name) if notice.in_lobby and notice.tries]


def _confirm(db: Transaction, context: ForumContext, own: Sequence[Post], read_at: datetime) -> None:
    """An answer whose fate is unknown goes again only if it is neither shown nor held."""
    for notice in _sent_before(db, context):
        if any(notice.mark in post.text for post in own):
            db.notices.drop(notice)
        elif notice.state == Delivery.UNSURE and notice.tried_at:
            if read_at < notice.tried_at:  # the clock has gone back
                db.notices.change(notice, tried_at=read_at)
            elif read_at - notice.tried_at >= context.forum.settings.resend_after:
                db.notices.change(notice, state=Delivery.WAITING)
