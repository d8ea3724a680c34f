"""What counts as a request, in a message, in the lobby and in a thread."""

import pytest

from pbp.store.requests import Via
from tests.bot.hosting.support import NOT_YOURS, Site


def test_one_account_gets_only_so_many_answers(site):
    for _ in range(14):
        site.board.whisper("Eve", "dicebot", "host")
    assert "Wait an hour" in site.ask("Eve", "login") and len(site.messages("Eve")) == 11
    assert site.signs_in(site.ask("Nia", "login"))
    site.wait(minutes=61)
    assert site.signs_in(site.ask("Eve", "login"))


def test_history_and_talk_are_not_answered(tmp_path):
    site = Site(tmp_path)
    site.post("Nia", "host mire", "lobby")
    site.board.whisper("Nia", "dicebot", "host mire")
    site.run()
    for text in (
        "Hello?",
        "Help, I am lost!",
        "Login is broken again",
        "Host of angels",
        "> host mire",
        "`host mire`",
    ):
        site.post("Nia", text, "lobby")
        assert site.ask("Nia", text) == ""
    assert (site.games(), site.replies("lobby")) == ({}, [])


@pytest.mark.parametrize("text", ["!help", "help", "!join Ash\n!sheet", "!attack Goblin", "[[1d20]]"])
def test_a_newcomers_command_is_answered_in_the_same_run_and_once(site, text):
    site.configure(forum="".join(f'[games.{n}]\nforum = "home"\nthread = "{n}"\n' for n in ("keep", "fen")))
    site.run()
    site.wait(5)
    site.board.whisper("Eve", "dicebot", text)
    answer = site.ask("Eve", text)
    assert "Post in your game’s thread first" in answer and "`host ADDRESS system=dnd5e`" in answer
    site.post("Eve", "Here I am.")
    assert site.run() == [] and len(site.messages("Eve")) == 1


def test_a_newcomer_need_not_wait_until_every_quiet_game_is_read(site):
    site.configure(forum="".join(f'[games.g{n}]\nforum = "home"\nthread = "g{n}"\n' for n in range(6)))
    site.run()
    [worker] = site.start()
    for minute in range(4):
        site.wait(61)
        worker.tick()
        if minute == 1:
            site.board.whisper("Eve", "dicebot", "!help")
    site.wait(61)
    worker.tick()
    assert len(site.messages("Eve")) == 1


def test_the_lobby_answers_help_and_plays_nothing(site):
    assert site.ask("Eve", "[[1d20]]\n!join Ash", Via.LOBBY) == ""
    assert "No game is played here" in site.ask("Eve", "!help", Via.LOBBY)


def test_a_request_that_an_edit_or_a_merge_brings_is_taken_once(site):
    post = site.post("Nia", "host more", "lobby")
    site.run()
    site.board.edit(post, "host more\nhost mire")
    site.run(), site.run()
    refused, begun = site.replies("lobby")
    assert NOT_YOURS in refused and "Your game is ready" in begun


def test_host_in_a_games_own_thread_is_told_where_to_ask(site):
    site.ask("Nia", "host mire")
    site.post("Nia", "Welcome.", "fen")
    site.post("Nia", "!host https://practice.invalid/fen\nA [[host of angels]] sings.", "mire")
    [reply] = site.run("mire")
    assert reply.count("send me a private message with host") == 1 and list(site.games()) == ["mire"]
    answer = site.ask("Nia", "!roll 1d8\n!host https://practice.invalid/fen")
    assert "Your game is ready" in answer and "1d8" in answer and "has a game already" not in answer


def test_a_macro_or_a_move_of_that_name_goes_to_its_game(site):
    (site.folder / "inn.toml").write_text('[moves.host]\nroll = "1d6"\n')
    site.configure(forum='[games.keep]\nforum = "home"\nthread = "keep"\nsystem = "inn.toml"')
    site.run()
    site.post("Nia", "!join Ash\n!macro login roll 1d12")
    site.run()
    for text, dice in (("!host", "1d6"), ("!roll 1d8\nLogin", "1d8"), ("!login", "1d12")):
        assert dice in site.ask("Nia", text)
    assert len(site.messages("Nia")) == 3
    assert site.signs_in(site.ask("Nia", "login"))
    answer = site.ask("Nia", "!host https://practice.invalid/mire")
    assert "Your game is ready" in answer and "1d6" not in answer
