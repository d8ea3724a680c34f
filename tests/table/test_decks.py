import re

import pytest

from pbp_engine.features.cards import STANDARD_CARDS, TAROT_CARDS, cards_called
from pbp_engine.game import Game, rules_for
from pbp_engine.systems.house import HouseSystem
from tests.table.support import Tabletop


def game(seed=b"seed"):
    table = Tabletop(seed=seed)
    table.say("alice", "!join Ash")
    table.say("bob", "!join Bo")
    table.say("gm", "!deck Fate standard")
    return table


@pytest.fixture
def table():
    return game()


def cards_in(text):
    return re.findall("“(.*?)”", text)


@pytest.mark.parametrize(
    ("typed", "size"),
    [
        ("Tarot", 78),
        ("standard, Joker x2", 54),
        ("Fire, Flood, Fire", 3),
        ("standard x2", 104),
        ("standard, 2 Jokers", 54),
        ("Standard with jokers", 54),
        ("Ice (x3), Wind X2, 2x Rain", 7),
        ("\n- Fire, and smoke\n- Flood x3\n\nDraw when you like.", 4),
    ],
)
def test_making_a_deck(table, typed, size):
    assert table.say("gm", f"!deck Omens {typed}")["deck.Omens"] == size


def test_no_card_comes_twice_whether_drawn_in_the_open_or_to_a_hand(table):
    drawn = cards_in(table.say("alice", "!draw Fate 20").text)
    table.say("bob", "!draw Fate 12", private=True)
    drawn += cards_in(table.say("bob", "!hand", private=True).whispers)
    drawn += cards_in(table.say("alice", "!draw Fate 20").text)
    assert sorted(drawn) == sorted(STANDARD_CARDS)
    assert "`!reshuffle Fate`" in table.say("alice", "!draw Fate").text
    assert table.say("gm", "!reshuffle Fate")["deck.Fate"] == 40
    assert table.say("gm", "!reshuffle Fate all")["deck.Fate"] == 52


def test_a_gms_name_does_not_come_between_the_cards(table):
    reply = table.say("gm", "!draw Fate 2", 52, 1)
    assert reply.text == "Draws from Fate · 1d52 → (52) · “Ace of Spades” · 1d51 → (1) · “2 of Clubs”"


def test_an_open_draw_shows_its_dice_and_can_be_undone(table):
    reply = table.say("alice", "[[draw Fate 2]]", 52, 1)
    assert reply.text == "Ash · draws from Fate · 1d52 → (52) · “Ace of Spades” · 1d51 → (1) · “2 of Clubs”"
    assert table.say("gm", "!undo")["deck.Fate"] == 52


@pytest.mark.parametrize(
    ("who", "typed", "private"),
    [("alice", "!draw Fate", True), ("alice", "!secret draw Fate", False), ("gm", "!as Ash draw Fate", True)],
)
def test_a_private_draw_is_told_to_its_holder_and_the_gms_alone(table, who, typed, private):
    reply = table.say(who, typed, 52, private=private)
    told = {
        table.accounts[seat - 1]
        for event in reply.events
        for whisper in event.whispers
        for seat in whisper.seats
        if "Ace of Spades" in table.show(whisper.report)
    }
    assert told == {"alice", "gm"} and "Ace" not in reply.text and reply.text.count("Secret") == 1
    assert "Ash holds 1" in reply.text
    assert "Ace of Spades" in table.show(table.game.overview(hidden=True))
    assert table.say("gm", "!undo")["deck.Fate"] == 52


def test_the_thread_reads_the_same_whichever_card_is_in_a_hand():
    threads = []
    # Both then draw the 3 of Clubs, whose place among those left differs.
    for held, place in ((1, 4), (52, 5)):
        table = game()
        replies = [
            table.say("alice", "!draw Fate", held, private=True),
            table.say("bob", "!draw Fate", place),
            table.say("alice", "!hand\n!play king\n!deck\n!status"),
            table.say("alice", "!play of", private=True),
            table.say("alice", f"!play {STANDARD_CARDS[held - 1]}", private=True),
        ]
        threads.append([reply.text for reply in replies])
    assert threads[0] == threads[1] and "“3 of Clubs”" in threads[0][1]


def test_a_card_is_played_once_and_only_by_its_holder(table):
    table.say("alice", "!draw Fate 2", 1, 1, private=True)
    assert not table.say("bob", "!play 2 of Clubs")["ok"]
    several, none = (table.say("alice", f"!play {card}").text.replace(card, "") for card in "23")
    assert several == none and "just one card" in none
    assert table.say("alice", "[[play two of clubs]]").text == "Ash plays “2 of Clubs”."
    assert not table.say("alice", "!play 2c")["ok"]
    assert cards_in(table.say("alice", "!hand").whispers) == ["2 of Diamonds"]


def test_the_hand_of_one_who_is_removed_comes_back_at_a_reshuffle(table):
    table.say("alice", "!draw Fate 5", private=True)
    assert table.say("gm", "!remove Ash\n!reshuffle Fate")["deck.Fate"] == 52


def test_a_hand_needs_private_messages(table):
    table.can_whisper = False
    reply = table.say("alice", "!secret draw Fate")
    assert "no private messages" in reply.text and reply["deck.Fate"] == 52


@pytest.mark.parametrize(
    ("typed", "card"),
    [
        ("QH", "Queen of Hearts"),
        ("Q♥", "Queen of Hearts"),
        ("10s", "10 of Spades"),
        ("ten spades", "10 of Spades"),
        ("fool", "The Fool"),
        ("the hanged man", "The Hanged Man"),
        ("knight cups", "Knight of Cups"),
    ],
)
def test_the_names_of_a_card(typed, card):
    assert cards_called(typed, STANDARD_CARDS if card in STANDARD_CARDS else TAROT_CARDS) == {card}


@pytest.mark.parametrize(
    "typed", ["!draw 2", "!draw 2 from Fate", "[[draw 2 fate]]", "!draw\n[[draw]]", "!draw 2 cards"]
)
def test_other_ways_to_draw(table, typed):
    assert table.say("alice", typed)["deck.Fate"] == 50


def test_prose_stays_prose_beside_a_deck_and_gives_no_secret_one_away(table):
    table.say("gm", "!deck Plots poison, dagger", private=True)
    assert table.say("alice", "[[draw sword]] [[draw plots]]").events == []
    assert "`!draw Fate`" in table.say("alice", "[[draw Fat]]").text


def test_a_gm_alone_may_see_anothers_hand(table):
    table.say("alice", "!draw Fate", 52, private=True)
    assert "Ace of Spades" in table.say("gm", "!hand Ash").whispers
    reply = table.say("bob", "!hand Ash")
    assert not reply["ok"] and "Ace" not in reply.text + reply.whispers


def test_a_name_of_several_words(table):
    assert table.say("gm", "!deck The Action Deck standard, Joker x2")["deck.The Action Deck"] == 54
    assert table.say("alice", "[[draw The Action Deck]]")["deck.The Action Deck"] == 53
    assert table.say("gm", "[[deck The Action Deck]]\n- Sun\n- Moon")["deck.The Action Deck"] == 2
    assert "is gone" in table.say("gm", "!deck The Action Deck clear").text
    assert "from “Things Sun” to “Moon”" in table.say("gm", "!deck Many Things Sun, Moon").text


def test_a_new_character_of_the_same_name_has_no_hand(table):
    table.say("alice", "!draw Fate", 52, private=True)
    table.say("gm", "!remove Ash")
    table.say("carol", "!join Ash")
    table.say("carol", "!draw Fate", 1, private=True)
    assert cards_in(table.say("carol", "!hand").whispers) == ["2 of Clubs"]


def test_editing_a_house_files_deck_changes_no_hand():
    def house(cards):
        return HouseSystem("mine", f'title = "T"\n[decks]\nOmens = {cards}\n[moves.dig]\nroll = "1d6"\n')

    table = Tabletop(house(["Sun", "Moon"]))
    table.say("alice", "!join Ash\n!secret draw", 1)
    table.game = Game(rules_for(house(["Comet", "Sun", "Moon"]), {}), table.game.state, table)
    assert cards_in(table.say("alice", "!hand").whispers) == ["Sun"]
    assert cards_in(table.say("alice", "!draw 2", 1, 1).text) == ["Comet", "Moon"]


def test_reveal_gives_no_hand_away_unless_it_is_given_the_number(table):
    table.say("gm", "!secret roll 1d20", 7)
    table.say("alice", "!draw Fate 2", 52, 1, private=True)
    table.say("bob", "!draw Fate", 1)
    table.say("gm", "!undo")
    assert re.findall(r"Secret (\d), from", table.say("gm", "!reveal\n!reveal all").text) == ["1"]
    assert "give a hand away" in table.say("gm", "!reveal").text
    assert "Secret 3, from" in table.say("gm", "!reveal 3").text
    table.say("alice", "!play AS\n!play 2C")
    assert "Ace of Spades" in table.say("gm", "!reveal all").text


@pytest.mark.parametrize("typed", ["!deck {}", "!propose draw {} now", "[[draw {}]]", "!shuffle {}"])
def test_a_player_cannot_find_out_whether_there_is_a_secret_deck(table, typed):
    table.say("gm", "!deck Plots poison, dagger", private=True)
    there, not_there = (table.say("alice", typed.format(name)) for name in ("Plots", "Ploys"))
    assert (there["ok"], "no deck" in there.text) == (not_there["ok"], "no deck" in not_there.text)
