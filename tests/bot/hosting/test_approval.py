"""Admins, and their answers to requests for games."""

from dataclasses import replace

import pytest

from pbp.errors import UsageError
from pbp.games.approval import approve, refuse
from pbp.games.changes import resume_game
from pbp.store.copying import fill
from pbp.store.database import Database
from pbp.store.requests import Via
from pbp.store.tables import GameState
from pbp_adapters.posts import Account
from pbp_engine.commands.tags import find_tags
from tests.bot.hosting.support import NOT_YOURS
from tests.bot.world import without_private_messages, words


def test_admins_hear_of_a_request_and_its_sender_of_their_answer(site):
    site.configure("approved", "quota = 1")
    site.ask("Nia", "host mire name=bog")
    assert "**Nia** asks to host a game in [mire]" in site.messages("Robin")[0]
    with site.app.database.writing() as db:
        assert refuse(db, "bog", "Wrong [[1d20]] section") and not approve(db, "bog")
    site.run()
    assert "refused" in site.messages("Nia")[-1] and not find_tags(words(site.messages("Nia")[-1]))
    assert "waits for an admin" in site.ask("Nia", "host mire name=bog") and site.replies("mire") == []
    with site.app.database.writing() as db:
        assert approve(db, "bog")
    assert len(site.run("mire")) == 1 and "approved" in site.messages("Nia")[-1]
    assert (len(site.messages("Nia")), len(site.messages("Robin"))) == (4, 2)


def test_an_admins_name_stays_with_its_account(site):
    def someone_takes_the_name(forum):
        inbox = forum.inbox
        forum.inbox = lambda known: [replace(each, author="Robin") for each in inbox(known)]
        forum.account_named = lambda name: Account("eve", "Robin")

    site.tamper = someone_takes_the_name
    assert NOT_YOURS in site.ask("Eve", "host mire")


def test_an_ended_game_is_not_resumed_in_a_thread_that_a_new_one_waits_for(site):
    site.ask("Nia", "host mire")
    site.post("Nia", "!game end", "mire")
    site.configure("approved")
    site.run()
    assert "waits for an admin" in site.ask("Nia", "host mire name=bog")
    with site.app.database.writing() as db:
        with pytest.raises(UsageError, match="A new game has been asked for"):
            resume_game(db, "mire", None, site.now)
        refuse(db, "bog")
        resume_game(db, "mire", None, site.now)
    assert site.games()["mire"].state == GameState.RUNNING


def test_without_private_messages_an_approval_is_told_in_the_lobby(site):
    site.configure("approved")
    site.tamper = without_private_messages
    site.ask("Nia", "host mire", Via.LOBBY)
    with site.app.database.writing() as db:
        approve(db, "mire")
    [told] = site.run("lobby")
    assert "approved" in told and "mire" not in "".join(site.replies("lobby"))


def test_a_request_that_waits_outlasts_a_move_to_postgresql(site, postgres):
    with site.app.database.writing() as db:
        db.requests.ask("home", Account("nia", "Nia"), "host mire", Via.LOBBY, site.now)
    with site.app.database.reading() as source, Database(postgres).writing() as target:
        fill(target.connection(), source.connection())
    site.configure("approved", desk=f'database = "{postgres}"')
    assert "waits for an admin" in site.run("lobby")[0]
    site.wait(days=8)
    site.run()
    with site.app.database.writing() as db:
        assert approve(db, "mire")
    assert site.run("mire") and "approved" in site.messages("Nia")[0]
    site.run()
    with site.app.database.reading() as db:
        assert db.requests.made_by("home", "nia") == []
