import json
from datetime import UTC, datetime, timedelta

import pytest
from py_arkworks_bls12381 import G1Point

from pbp.proofs.beacon import QUICKNET
from pbp.proofs.keys import Claim, Key, false_claims, is_signature, message
from pbp.proofs.receipts import (
    Marker,
    Note,
    Opening,
    Proof,
    fingerprint,
    markers_in,
    openings_in,
    receipts_in,
)
from pbp.proofs.stream import dice_from
from tests.support import SHARED, needs_shared

KEY = Key(bytes(31) + b"\x07")
SIGNED = message("forum.example/1", "post:1", "")


@needs_shared
def test_the_vectors():
    vectors = json.loads((SHARED / "proofs/vectors.json").read_text())
    key = Key(bytes.fromhex(vectors["secret_key"]))
    assert key.public == vectors["public_key"]
    for case in vectors["cases"]:
        signed = message(case["table"], case["request"], case["beacon"])
        assert key.sign(signed) == case["proof"]
        assert is_signature(case["proof"], signed, key.public)
        for draw in case["draws"]:
            assert (
                list(map(dice_from(bytes.fromhex(case["proof"]), draw["tag"]), draw["sides"]))
                == draw["faces"]
            )


@needs_shared
def test_real_drand_rounds():
    drand = json.loads((SHARED / "proofs/drand.json").read_text())
    assert (QUICKNET.hash, QUICKNET.genesis, QUICKNET.period) == (
        drand["chain_hash"],
        drand["genesis"],
        drand["period"],
    )
    for round, signature in drand["rounds"].items():
        assert QUICKNET.signed(int(round), signature)
        assert not QUICKNET.signed(int(round) + 1, signature)


@pytest.mark.parametrize("second", [0, 1, 59])
def test_the_beacons_round_is_the_first_two_minutes_after_the_posts_minute(second):
    minute = datetime(2027, 1, 1, 10, 30, tzinfo=UTC)
    round = QUICKNET.round_for(minute + timedelta(seconds=second))
    assert QUICKNET.time_of(round - 1) < minute + timedelta(minutes=2) <= QUICKNET.time_of(round)


@pytest.mark.parametrize(
    ("signature", "public_key"),
    [
        (KEY.sign(message("forum.example/1", "post:2", "")), KEY.public),
        (KEY.sign(SIGNED), Key(bytes(31) + b"\x08").public),
        (KEY.sign(SIGNED).upper(), KEY.public),
        (KEY.sign(SIGNED)[:-2], KEY.public),
        ("not hex", KEY.public),
        ("c0" + "00" * 47, "c0" + "00" * 95),
    ],
)
def test_only_the_one_signature_passes(signature, public_key):
    assert is_signature(KEY.sign(SIGNED), SIGNED, KEY.public)
    assert not is_signature(signature, SIGNED, public_key)


def test_a_new_key_survives_export():
    key = Key.generate()
    assert Key(key.export()).public == key.public != Key.generate().public


def test_receipts_read_back_through_what_forums_do_to_them():
    markers = [Marker(3, 3, "a" * 64), Marker(4, 9, "b" * 64, "part 2/3"), Marker(9, 9, "c" * 64, "status")]
    opening = Opening("forum.example/42", "avrae", "drand", KEY.public)
    text = "\n".join(map(str, [*markers, opening])).replace(".", ".\u200b").replace(" ", "\u00a0")
    assert (markers_in(text), openings_in(text)) == (markers, [opening])


def test_a_merged_post_gives_each_receipt_with_its_words():
    marker, later = Marker(3, 4, "a" * 64), Marker(5, 5, "b" * 64)
    proof = Proof("post:k9", "c" * 96, "d" * 96, 1000, ((3, 0), (4, 1)))
    note = Note("tags", ("k9", "#3=0a1b2c", "#4"))
    first, second = receipts_in(f"#3 one\n#4 two\nReceipt\n{marker}\n\n{proof}\n{note}\n#5 more\n{later}")[0]
    assert (first.body, first.proofs, first.notes) == ("#3 one\n#4 two", [proof], [note])
    assert (second.marker, second.body, note.entries) == (later, "#5 more", {3: "0a1b2c", 4: ""})


def test_a_fingerprint_never_changes_and_follows_only_the_sense():
    assert fingerprint("roll 1D20 + 5 # *Sneak*") == fingerprint("1d20+5 sneak") == "9a24f0"
    assert len(set(map(fingerprint, ("1d20+5", "1d20-5", "1d20+5 adv", "1d20!+5")))) == 4


def claims(count, key=KEY):
    signed = [message("forum.example/1", f"post:{number}", "") for number in range(count)]
    return [Claim(key.sign(each), each, key.public) for each in signed]


@pytest.mark.parametrize("wrong", [(), (0,), (18,), (3, 4, 11), range(19)])
def test_a_batch_names_exactly_its_false_claims(wrong):
    batch = claims(12) + claims(7, Key(bytes(31) + b"\x08"))
    for index in wrong:
        batch[index] = batch[index]._replace(signed=b"something else")
    assert false_claims(batch) == {batch[index] for index in wrong}


def test_two_false_signatures_cannot_cancel_out():
    def shifted(claim, by):
        point = G1Point.from_compressed_bytes(bytes.fromhex(claim.signature)) + by
        return claim._replace(signature=point.to_compressed_bytes().hex())

    one, other, true = claims(3)
    forged = {shifted(one, G1Point()), shifted(other, -G1Point())}
    assert false_claims([*forged, true]) == forged
