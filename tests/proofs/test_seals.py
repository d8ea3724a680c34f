"""The vectors that docs/proof-format.md offers to other verifiers. The page is tested on them too."""

import json
import zlib
from base64 import urlsafe_b64encode
from pathlib import Path

import pytest

from pbp.proofs.keys import Key, is_signature, message
from pbp.proofs.links import MOST_BYTES, fragment, receipt_at
from pbp.proofs.receipts import Marker
from pbp.proofs.seals import Seal, check_of, masked_words, sealed_message, tokens_of

VECTORS = json.loads((Path(__file__).parent / "seals.json").read_text("utf-8"))


@pytest.mark.parametrize("case", VECTORS["tokens"])
def test_tokens(case):
    assert tokens_of(case["text"]) == case["tokens"].split(" ")
    assert check_of(tokens_of(case["text"])) == case["check"]


@pytest.mark.parametrize("case", VECTORS["masks"])
def test_masks(case):
    masked = masked_words(case["shown"], check_of(tokens_of(case["text"])))
    assert (masked and sorted(masked)) == case["masked"]


@pytest.mark.parametrize("case", VECTORS["seals"])
def test_seals_and_links(case):
    seal = Seal(case["since"], case["check"], case["signature"])
    signed = sealed_message(case["table"], case["lines"], seal.since, check_of(tokens_of(case["words"])))
    assert signed.decode() == case["signed"]
    assert Key(bytes.fromhex(VECTORS["secret_key"])).sign(signed) == seal.signature
    assert is_signature(seal.signature, signed, VECTORS["public_key"])
    # Two libraries may pack the same text in two ways, so links are compared once unpacked.
    for link in (case["link"], fragment([*case["lines"], str(seal)], case["words"])):
        receipt = receipt_at(f"https://desk.example/verifier{link}")
        assert (receipt.lines, receipt.seal, receipt.written) == (case["lines"], seal, case["words"])
        assert receipt.marker.label == case["label"]


def test_no_seal_is_a_request_for_dice():
    first_lines = {
        signed.split(b"\n")[0] for signed in (message("t", "r", ""), sealed_message("t", [], 1, ""))
    }
    assert len(first_lines) == 2


def test_a_damaged_link_is_no_receipt():
    link = VECTORS["seals"][0]["link"]
    bomb = urlsafe_b64encode(zlib.compress(bytes(20 * MOST_BYTES), wbits=-15)).decode()
    for damaged in (
        "#pbp1.",
        "#pbp1.é",
        link[:100],
        link.rpartition(".")[0],
        f"{link}.AAAA",
        f"#pbp1.{bomb}",
    ):
        assert receipt_at(damaged) is None


def test_a_label_is_short():
    markers = Marker(10_000_000, 10_000_200, ""), Marker(9_999_998, 9_999_999, "", "part 999/999")
    assert max(len(marker.label) for marker in markers) <= 20
