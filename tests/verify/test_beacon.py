"""The beacon from end to end, with a relay on loopback."""

import json
from dataclasses import replace
from datetime import timedelta
from hashlib import sha256
from http.server import BaseHTTPRequestHandler

import pytest

from pbp.proofs.beacon import QUICKNET, Chain
from pbp.proofs.keys import Key
from pbp.verify.export import verify_export
from pbp.verify.thread import Threads
from tests.desk.support import Client, desk_for
from tests.loopback import Loopback
from tests.support import SHARED, needs_shared
from tests.verify.support import check, honest, kinds, one_more, reply_with, rewrite, seal_again, transcript

KEY = Key(bytes(31) + b"\x09")
CHAIN = replace(QUICKNET, hash="ab" * 32, public_key=KEY.public)


def signature(round):
    return KEY.sign(sha256(round.to_bytes(8)).digest())


class Relay(Loopback):
    """Answers as `mood` says, and as a true relay under the path /spare."""

    def __init__(self, clock):
        super().__init__(Answer)
        self.clock, self.mood, self.sign, self.asked = clock, "true", signature, []


class Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        relay, round = self.server.owner, int(self.path.rpartition("/public/")[2])
        relay.asked.append(round)
        mood = "true" if self.path.startswith("/spare") else relay.mood
        if mood == "down":
            return
        status, body = {
            "true": (200, {"round": round, "signature": relay.sign(round)}),
            "late": (425, "too early"),
            "lying": (200, {"round": round, "signature": signature(round - 1)}),
            "babbling": (200, [round]),
        }["late" if relay.clock() < CHAIN.time_of(round) else mood]
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def relay(new_world):
    with Relay(new_world.clock) as relay:
        yield relay


def use(world, *urls, receipts="link"):
    world.configure(options=f'beacon = "drand"\nbeacon_urls = {json.dumps(urls)}\nreceipts = "{receipts}"')


@pytest.fixture
def game(new_world, relay, monkeypatch):
    monkeypatch.setattr("pbp.games.assembly.QUICKNET", CHAIN)
    use(new_world, relay.url)
    new_world.run()
    return new_world


def rolled(world):
    return [entry for entry in map(json.loads, world.export()[1:]) if "draws" in entry]


def settle(world, turns=3):
    for _ in range(turns):
        world.run()
        world.wait(minutes=3)


def test_a_gm_can_turn_the_beacon_on_and_off(new_world, relay, monkeypatch):
    monkeypatch.setattr("pbp.games.assembly.QUICKNET", CHAIN)
    new_world.configure(options=f'beacon_urls = "{relay.url}"')
    new_world.run()
    for text in ("[[1d4]]", "!config beacon=drand", "[[1d6]]", "!config beacon=none", "[[1d8]]"):
        new_world.post("Morgan", text)
    settle(new_world, 2)
    assert [bool(entry["beacon"]) for entry in rolled(new_world)] == [False, True, False]
    honest(new_world, beacon=CHAIN)


def test_a_roll_and_all_behind_it_wait_for_their_round(game, relay):
    game.post("Alice", "[[1d20]]")
    due = CHAIN.round_for(game.now)
    game.post("Bob", "!join Birch")
    game.wait(100)
    assert (game.run(), relay.asked) == ([], [])
    game.wait(30)
    [reply] = game.run()
    assert reply.index("1d20 →") < reply.index("Birch")
    assert f"beacon {signature(due)} round {due}" in game.receipts()[-1].lines[1]
    assert (relay.asked, honest(game, beacon=CHAIN).rolls) == ([due], 1)


@pytest.mark.parametrize(
    ("mood", "says"), [("late", "have it"), ("down", "have it"), ("babbling", "have it"), ("lying", "false")]
)
def test_a_bad_relay_delays_the_dice_but_cannot_change_them(game, relay, mood, says):
    game.post("Bob", "!join Birch")
    game.post("Alice", "[[1d20]]")
    due, relay.mood = CHAIN.round_for(game.now), mood
    game.wait(minutes=5)
    [trouble] = game.attempt()
    assert (f"round {due}" in trouble, says in trouble, rolled(game)) == (True, True, [])
    assert "Birch" in game.replies()[-1]
    relay.mood = "true"
    game.wait(minutes=30)
    game.run()
    assert [entry["beacon"] for entry in rolled(game)] == [signature(due)]
    assert honest(game, beacon=CHAIN).rolls == 1


def test_the_next_relay_is_asked(game, relay):
    relay.mood = "lying"
    use(game, relay.url, f"{relay.url}/spare/")
    game.post("Alice", "[[1d20]]")
    settle(game, 2)
    assert (len(relay.asked), honest(game, beacon=CHAIN).rolls) == (2, 1)


def test_secrets_and_events_are_announced_before_their_round(game, relay):
    use(game, relay.url, receipts="text")
    prose = game.post("Alice", "!join Ash\n!order roll 1d12")
    game.post("Morgan", "!tale start The ford\n!roll 1d6\n!secret roll 1d20")
    settle(game)
    game.board.edit(prose, "!join Ash\n!order roll 1d12\n[[1d8]]")
    settle(game, 2)
    game.wait(days=30)
    game.post("Morgan", "!reveal\n!next")
    settle(game)
    entries = {entry["request"]: entry for entry in rolled(game)}
    assert list(entries)[1:] == ["secret:1", "event:1", "event:2"]
    for request in ("secret:1", "event:1"):
        announced = reply_with(game, f"announces #\\d+={request}")
        assert entries[request]["beacon_round"] == CHAIN.round_for(announced.at)
    assert honest(game, beacon=CHAIN).rolls == 4
    seal_again(game, rewrite(game, r"announces .*event:1.*\n", ""))
    assert kinds(check(game, beacon=CHAIN).faults) == ["beacon"]


def test_a_deadline_rolls_with_the_beacon(game):
    game.post("Alice", "!join Ash\n!order roll 1d12")
    game.post("Morgan", "!tale start The ford\n!deadline 1h")
    game.run()
    game.wait(hours=2)
    settle(game, 2)
    assert [entry["request"] for entry in rolled(game)] == ["event:1"]
    assert honest(game, beacon=CHAIN).rolls == 1


def test_the_running_bot_comes_back_when_the_round_is_due(game):
    [worker] = game.start()
    game.post("Morgan", "!roll 1d6\n!secret roll 1d20")
    for _ in range(45):
        game.wait(10)
        worker.tick()
    game.app.database.close()
    assert (worker.health.incidents, honest(game, beacon=CHAIN).hidden) == ({}, 1)


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r"round (\d+)", one_more),
        (r" beacon \w+ round \d+", ""),
        (r"beacon \w{96}", f"beacon {signature(7)}"),
    ],
)
def test_a_false_or_missing_beacon(game, relay, pattern, replacement):
    use(game, relay.url, receipts="text")
    game.post("Alice", "[[1d20]]")
    settle(game, 2)
    rewrite(game, pattern, replacement)
    assert "beacon" in kinds(check(game, beacon=CHAIN).faults)


def test_a_true_beacon_of_a_round_that_was_known_beforehand(game, monkeypatch):
    round_for = Chain.round_for
    with monkeypatch.context() as cheating:
        cheating.setattr(Chain, "round_for", lambda chain, at: round_for(chain, at) - 100)
        game.post("Alice", "[[1d20]]")
        game.run()
    for found in (check(game, beacon=CHAIN), verify_export(game.export(), beacon=CHAIN)):
        [fault] = found.faults
        assert "calls for" in fault.message
    assert kinds(verify_export(game.export()).faults) == ["beacon"]


@pytest.mark.parametrize(("shift", "listed"), [(None, "unchecked"), (330, "unchecked"), (7, "faults")])
def test_times_that_a_guest_cannot_be_sure_of(game, shift, listed):
    game.post("Alice", "[[1d20]]")
    settle(game, 2)
    pages = transcript(game.folder)
    pages.posts = [
        replace(post, posted_at=shift and post.posted_at.replace(second=0) + timedelta(minutes=shift))
        for post in pages.posts
    ]
    found = Threads([pages]).verify(CHAIN)
    assert found.faults + found.unchecked == getattr(found, listed) != []


@needs_shared
def test_a_real_quicknet_round(new_world, relay, monkeypatch):
    rounds = json.loads((SHARED / "proofs/drand.json").read_text())["rounds"]
    # Only a round that falls on a whole minute is ever asked for, and none of these does.
    chain = replace(QUICKNET, genesis=QUICKNET.genesis + 33)
    monkeypatch.setattr("pbp.games.assembly.QUICKNET", chain)
    relay.sign = lambda asked: rounds[str(asked)]
    new_world.now = chain.time_of(33187201) - timedelta(minutes=2)
    use(new_world, relay.url)
    new_world.run()
    new_world.post("Alice", "[[1d20]]")
    settle(new_world, 2)
    assert [entry["beacon"] for entry in rolled(new_world)] == [rounds["33187201"]]
    assert honest(new_world, beacon=chain).rolls == 1


def test_a_desk_command_that_has_asked_for_its_dice_keeps_its_place(game):
    game.post("Morgan", "Welcome.")
    game.run()
    with desk_for(game):
        morgan = Client(game.address, game.links["Morgan"])
        morgan.press("/game/keep", "Play it", text="roll 1d20 # Weather", play="yes")
        [withdrawal] = morgan.page("/game/keep").xpath("//form[button = 'Withdraw']")
        game.run()
        assert "cannot be withdrawn" in morgan.post(withdrawal.action, **withdrawal.fields).text
    game.post("Alice", "[[1d6]]")
    settle(game)
    assert [entry["request"].partition(":")[0] for entry in rolled(game)] == ["event", "post"]
    assert honest(game, beacon=CHAIN).rolls == 2
