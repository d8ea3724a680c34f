"""How fast proofs are checked, and in how much memory: python benchmarks/verify.py [ENTRIES]"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from pbp.proofs import chain
from pbp.proofs.keys import BATCH, SCHEME, Claim, Key, false_claims, is_signature, message
from pbp.proofs.stream import dice_from
from pbp.store import reports
from pbp_engine import dice

KEY, TABLE = Key.generate(), "forum.example/42"
ROUNDS = 7
PEAK = """
import resource, sys
from pbp.cli import main
try:
    main()
finally:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10))
"""


def proofs():
    signed = [message(TABLE, f"post:{number}", "") for number in range(BATCH)]
    claims = [Claim(KEY.sign(each), each, KEY.public) for each in signed]
    spoiled = [*claims[:-1], claims[-1]._replace(signed=b"")]
    ways = {
        "singly": (100, lambda: all(is_signature(*claim) for claim in claims[:100])),
        "in a batch": (BATCH, lambda: not false_claims(claims)),
        "in a batch with one false": (BATCH, lambda: false_claims(spoiled) == {spoiled[-1]}),
    }
    best = dict.fromkeys(ways, 0.0)
    for _ in range(ROUNDS):
        for name, (count, check) in ways.items():
            start = process_time()
            assert check()
            best[name] = max(best[name], count / (process_time() - start))
    for name, rate in best.items():
        print(f"{name}: {rate:,.0f} proofs a second")
    return best["in a batch"] >= 1_500


def entries(count):
    """A game in which each post makes two rolls, and has two other entries."""
    terms = {"table": TABLE, "public_key": KEY.public, "dialect": "standard", "beacon_chain": "none"}
    yield {"kind": "open", **terms}, (("I am rolling the dice.",),)
    for number in range(count - 1):
        post, tag = divmod(number, 4)
        if tag == 0:
            proof = KEY.sign(message(TABLE, f"post:{post}", ""))
        if tag > 1:
            yield {"kind": "act", "post": str(post)}, (("Ash acts.",),)
            continue
        result = dice.roll_one("2d6+1", dice_from(bytes.fromhex(proof), tag))
        rolls = [{"expression": "2d6+1", "dialect": "standard", "total": result.total}]
        draw = {"tag": tag, "sides": [6, 6], "faces": [die.face for die in result.dice], "rolls": rolls}
        rolled = {"request": f"post:{post}", "proof": proof, "beacon": "", "draws": [draw]}
        yield {"kind": "roll", "post": str(post), **rolled}, (dice.show(result),)


def write_export(file, count):
    head = chain.GENESIS
    header = {"format": SCHEME, "table": TABLE, "public_key": KEY.public, "entries": count}
    with file.open("w") as lines:
        print(json.dumps(header | {"head": head}), file=lines)
        for seq, (body, report) in enumerate(entries(count), 1):
            words = chain.salted({"report": reports.dump(report)})
            body |= {"seq": seq, "digests": {"words": chain.digest(words)}}
            digest = chain.digest(body)
            head = chain.next_head(head, seq, body["kind"], digest)
            print(json.dumps(body | {"parts": {"words": words}, "digest": digest, "head": head}), file=lines)
        lines.seek(0)
        print(json.dumps(header | {"head": head}), file=lines)


def export(count):
    with TemporaryDirectory() as folder:
        write_export(file := Path(folder, "game.jsonl"), count)
        start = perf_counter()
        done = subprocess.run([sys.executable, "-c", PEAK, "verify", file], capture_output=True, text=True)
        taken = perf_counter() - start
    assert done.stdout.startswith("Verified"), done.stdout + done.stderr
    megabytes = int(done.stdout.split()[-1])
    print(f"an export of {count:,} entries and {count // 4:,} proofs: {taken:.0f} s, {megabytes} MB")
    return megabytes


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    met = [proofs(), export(size // 100) + 20 > export(size)]
    sys.exit(0 if all(met) else "A target was missed.")
