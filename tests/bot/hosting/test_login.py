"""`login`: who is sent a link to the desk, and how."""

import re

import pytest

from pbp.store.requests import Via
from pbp_adapters import errors
from tests.bot.world import without_private_messages


@pytest.mark.parametrize(
    ("hosting", "desk", "signed_in"),
    [("anyone", True, "Ann Eve Robin"), ("off", True, "Ann Robin"), ("anyone", False, "")],
)
def test_who_may_sign_in(site, hosting, desk, signed_in):
    site.configure(
        hosting, '[games.keep]\nforum = "home"\nthread = "keep"', 'desk_url = "http://d.example"' * desk
    )
    site.post("Ann", "I play here.")
    for name in ("Ann", "Eve", "Robin"):
        answer = site.ask(name, "login")
        if name in signed_in:
            assert site.signs_in(answer).account == name.lower()
        else:
            assert ("Post in your game" if desk else "set desk_url") in answer and "code=" not in answer


def test_a_link_goes_only_by_private_message_and_is_made_when_it_is_sent(site):
    def too_fast(forum):
        def whisper(*_):
            raise errors.TooFast("Wait.")

        forum.whisper = whisper

    site.tamper = too_fast
    assert site.ask("Nia", "login", Via.LOBBY) == ""
    site.tamper = lambda forum: None
    site.wait(days=1)
    assert site.run("lobby") == []
    [message] = site.messages("Nia")
    assert site.signs_in(message).name == "Nia"
    stored = b"".join(file.read_bytes() for file in site.folder.glob("pbp.*") if file.is_file())
    assert re.search(r"code=(\w+)", message)[1].encode() not in stored


def test_the_lobby_is_told_when_a_link_cannot_be_sent(site):
    def closed_inbox(forum):
        def whisper(*_):
            raise errors.NotAllowed("They take no messages.")

        forum.whisper = whisper

    for site.tamper, says in (
        (without_private_messages, "no private messages"),
        (closed_inbox, "could not send"),
    ):
        assert says in site.ask("Nia", "login", Via.LOBBY)
    assert not any("code=" in post.text for post in site.board.posts("lobby"))
