"""Counting the harm that a simulation has done, by what people asked for and what the forums show."""

import json
import re
from collections import Counter, defaultdict
from hashlib import sha256
from itertools import pairwise

from pbp.audit.export import FORMATS, jsonl
from pbp.proofs.links import markers_of, receipts_shown
from pbp.proofs.receipts import STATUS
from pbp.store.entries import body_of, command_of, report_of
from pbp.verify.comparison import verify_both
from pbp.verify.export import verify_export
from pbp.verify.thread import Threads
from pbp.verify.transcripts import Transcript
from pbp_engine.values.events import EventKind
from tests.simulation.site import BOT

HARMS = (
    *("lost", "rolled twice", "unanswered", "answered twice", "out of order"),
    *("leaked", "wrong counts", "bad ledgers", "bad threads"),
)
_SECRET_LABEL = re.compile(r"hush\w+")
_TYPED_IN_PUBLIC = re.compile(r"!secret roll 1d20 \\?# hush\w+")
_PACKED = re.compile(r"pbp1\.[\w.-]+")  # it may spell a short word by chance, so it is searched unpacked
_PILE = re.compile(r"(\w+)”? \((\d+)\): (.+)")


def audit(host, checks=None):
    """For each kind of harm that was found, a line on each case."""
    found = defaultdict(list)
    for game, site in host.games.items():
        with host.database.reading() as db:
            if not db.game(game):
                found["lost"].append(f"{game}: the whole game")
                continue
            for check in checks or CHECKS:
                for harm, what in check(db.ledger(game), site, host.expected[game]):
                    found[harm].append(f"{game}: {what}")
    return dict(found)


def is_all_answered(host):
    return not audit(host, (rolls, replies, messages)).keys() & {"lost", "unanswered"}


def rolls(ledger, site, expected):
    rolled = Counter()
    for entry in ledger:
        if draw := body_of(entry).draw:
            label = _SECRET_LABEL.search(command_of(entry))
            rolled[label[0] if label else draw.request] += bool(label) or draw.request.startswith("post:")
    for vote in expected.votes:
        del rolled[f"post:{vote.closed_by}"]  # a die may settle a tie
    yield from (("lost", roll) for roll in expected.rolls - rolled)
    yield from (("rolled twice", roll) for roll in rolled - expected.rolls)


def order(ledger, site, expected):
    """Only a post that was held or edited may be played after a later one."""
    excused = site.were_held | {post.id for post in site.replaced}
    bodies = (body_of(entry) for entry in ledger if entry.seq > len(expected.old_export))
    played = (body.post for body in bodies if body.kind != EventKind.DELETE)
    for before, after in pairwise(int(post) for post in played if post and post not in excused):
        if after < before:
            yield "out of order", f"post {before} before {after}"


def replies(ledger, site, expected):
    game = ledger.game.name
    shown, parts = Counter(), defaultdict(set)
    for marker in (marker for post in site.replies(game) for marker in markers_of(post)):
        if marker.note == STATUS:
            shown["the status post"] += 1
            continue
        # Each part of a long reply covers all its entries.
        if parts[marker.head] and marker.note:
            shown[f"#{marker.last} {marker.note}"] += 1 + (marker.note in parts[marker.head])
        else:
            shown.update(f"#{seq}" for seq in range(marker.first, marker.last + 1))
        parts[marker.head].add(marker.note)
    due = [f"#{entry.seq}" for entry in ledger if report_of(entry)]
    if expected.asked_in:
        gm = site.shown(game)[0].author
        due.append("the request")
        shown["the request"] = sum(
            bool(re.match(rf"@?{gm}\b", p.text)) for p in site.replies(expected.asked_in)
        )
    yield from (("unanswered", each) for each in due if not shown[each])
    yield from (("answered twice", each) for each, times in shown.items() if times > 1)
    yield from (("unanswered", f"{reply.marker} has not been seen") for reply in ledger.replies.undelivered())
    if expected.is_waiting:
        yield "unanswered", "its people still wait for the bot"


def messages(ledger, site, expected):
    """One cannot be read back, so a second copy is no harm if the bot never knew of the first."""
    for account, mailbox in site.mailboxes.items():
        ours = [each for each in mailbox if _is_about(ledger.game.name, each)]
        noted = set()
        for message in ours:
            if (message.subject, message.text) in noted:
                yield "answered twice", f"{message.subject} to {account}"
            if message.is_noted or message.subject.startswith("About a game"):
                noted.add((message.subject, message.text))
    for (account, words), owed in expected.messages.items():
        theirs = (each for each in site.mailboxes.get(account, ()) if _is_about(ledger.game.name, each))
        sent = len({(each.subject, each.text) for each in theirs if words in each.text})
        if sent != owed:
            yield "unanswered" if sent < owed else "answered twice", f"“{words}” to {account}"


def secrets(ledger, site, expected):
    posts = [post for thread in site.threads for post in site.shown(thread)] + site.replaced
    own = [post for post in posts if post.author == BOT]
    in_links = (receipt.written for post in own for receipt in receipts_shown(post.html)[0])
    public = {"a post": "\n".join((*(_PACKED.sub("", post.html) for post in own), *in_links))}
    for name, each in FORMATS.items():
        # A chronicle may quote the GM's own post, which has the label but not the result.
        public[f"the {name} export"] = _TYPED_IN_PUBLIC.sub("", "\n".join(each.lines(ledger)))
    private = {
        account: "\n".join(f"{each.subject} {each.text}" for each in mailbox)
        for account, mailbox in site.mailboxes.items()
    }
    for words, readers in expected.secrets.items():
        for place, text in (public | private).items():
            if place not in readers and re.search(rf"{words}\b", text):
                yield "leaked", f"“{words}” in {place}"


def votes(ledger, site, expected):
    for vote in filter(lambda vote: vote.closed_by, expected.votes):
        cast = defaultdict(set)
        for voter, choice in vote.choices.items():
            cast[choice].add(voter)
        answers = site.replies(ledger.game.name, vote.closed_by)
        final = next((post.text for post in answers if re.search("Result:|eliminated", post.text)), "")
        piles = _PILE.findall(re.split(r"^(?:Vote|Day) \d+ · \d", final, flags=re.MULTILINE)[-1])
        shown = {choice: (int(count), set(names.split(", "))) for choice, count, names in piles}
        if shown != {choice: (len(voters), voters) for choice, voters in cast.items()}:
            yield "wrong counts", f"at post {vote.closed_by}"


def proofs(ledger, site, expected):
    """As `pbp verify` checks an export against its thread."""
    game, lines, old = ledger.game.name, list(jsonl(ledger)), expected.old_export
    if ledger.fold() != ledger.state():
        yield "bad ledgers", "its state is not what its entries make"
    if [entry.digest for entry in ledger][: len(old)] != [json.loads(line)["digest"] for line in old]:
        yield "bad ledgers", "an entry of the old release has changed"
    thread = Transcript(site.name, site.shown(game), url=f"{site.url}/{game}")
    if faults := verify_both(lines, Threads([thread])).faults:
        of_ledger = verify_export(lines).faults
        yield ("bad ledgers", of_ledger[0]) if of_ledger else ("bad threads", faults[0])


CHECKS = (rolls, order, replies, messages, secrets, votes, proofs)


def _is_about(game, message):
    return message.subject.startswith(f"{game} #") or f"Game: {game} " in message.text


def repeated_messages(host):
    """The further copies that people got, since the bot did not know that the first had arrived."""
    mailboxes = (mailbox for site in host.sites for mailbox in site.mailboxes.values())
    return sum(len(each) - len({(sent.subject, sent.text) for sent in each}) for each in mailboxes)


def digest(host):
    """Of every ledger, post and private message."""
    with host.database.reading() as db:
        ledgers = [list(jsonl(db.ledger(game))) for game in host.games if db.game(game)]
    forums = [(site.threads, site.replaced, site.inbox, dict(site.mailboxes)) for site in host.sites]
    return sha256(repr((ledgers, forums)).encode()).hexdigest()[:16]
