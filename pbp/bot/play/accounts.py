"""Commands about an account, which the bot answers itself where its forum needs them: `dm` and `proxy`."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import timedelta

from pbp.games.context import GameContext
from pbp.store.seats import Seats
from pbp.store.tables import PostRow
from pbp.store.threads import Posts
from pbp_engine.commands.posting import Posting, Tag
from pbp_engine.dice import looks_like_dice
from pbp_engine.values.events import Event, EventKind, Whisper
from pbp_engine.values.report import Line, Person, Refusal, Span, Strong, Typed
from pbp_engine.values.text import defuse
from pbp_engine.values.wording import echo

MAX_PROXIES = 20
_LONGEST_NAME = 80
_COPIED_WITHIN = timedelta(seconds=15)
_POSTS_BETWEEN = 5  # an original and its copy, at most


class AccountCommands:
    def __init__(self, game: GameContext, seats: Seats, gms: Callable[[], Collection[int]]) -> None:
        self._seats, self._gms = seats, gms
        traits, reads_messages = game.forum.traits, game.forum.settings.read_direct_messages
        needed = {"dm": traits.opens_messages and reads_messages, "proxy": traits.proxies}
        self._verbs = {verb for verb in needed if needed[verb]} - game.rules.verbs.keys()

    def is_ours(self, tag: Tag) -> bool:
        return tag.parsed.verb in self._verbs

    def play(
        self, posting: Posting, rules: Callable[[Posting], list[Event]], *, proxied: bool
    ) -> list[Event]:
        """Answer our own tags, after the rules have had the rest."""
        # Anyone can post under a proxy's name, so it must not lend a GM's powers.
        is_limited = proxied and posting.seat in self._gms()
        ours = {
            index: tag
            for index, tag in enumerate(posting.tags)
            if (self.is_ours(tag) and not posting.private) or (is_limited and not _is_plain_roll(tag))
        }
        if not (ours or is_limited):
            return rules(posting)
        theirs = [index for index in range(len(posting.tags)) if index not in ours]
        rest = replace(posting, tags=[posting.tags[index] for index in theirs])
        events = [
            event if event.tag is None else replace(event, tag=theirs[event.tag])
            for event in rules(replace(rest, text="", prose=None) if is_limited else rest)
        ]
        for index, tag in ours.items():
            answer = self._answer(posting.seat, tag, proxied=proxied)
            events.append(replace(answer, tag=index, command=tag.command))
        return events

    def _answer(self, seat: int, tag: Tag, *, proxied: bool) -> Event:
        if proxied:
            return _refusal(
                seat, "Post ", echo(tag.command, seat=seat), " from your own account, not a proxy."
            )
        if tag.parsed.verb == "dm":
            told = _notice(
                seat, "I am writing to you. If nothing comes, allow direct messages from this server."
            )
            greeting = ("I now read what you send me here, such as ", Typed("act creep round the back"), ".")
            return replace(told, whispers=(Whisper((seat,), (greeting,)),))
        match tag.parsed.rest.split():
            case [word, *name] if word.casefold() == "off" and name:
                return self._release(seat, _unquoted(name))
            case [word, *_] as name if word.casefold() != "off":
                return self._claim(seat, _unquoted(name))
        usage = (Typed("proxy NAME"), " claims a proxy's name, and ", Typed("proxy off NAME"), " frees it.")
        return _refusal(seat, *usage)

    def _claim(self, seat: int, name: str) -> Event:
        owner, mine = self._seats.behind_proxy(name), self._seats[seat]
        if owner and owner is not mine:
            free = (". They or a GM can free it with ", Typed(f"proxy off {defuse(name)}"), ".")
            return _refusal(seat, "That name is claimed by ", Person(owner.number), *free)
        if not owner:
            if len(name) > _LONGEST_NAME or len(mine.proxies) >= MAX_PROXIES:
                return _refusal(
                    seat, f"You may claim {MAX_PROXIES} names, of up to {_LONGEST_NAME} characters."
                )
            mine.proxies = [*mine.proxies, name]
        how = "roll plain dice for you" if seat in self._gms() else "play as yours"
        return _notice(seat, "Posts by ", echo(name, seat=seat), f" now {how}, whoever sends them.")

    def _release(self, seat: int, name: str) -> Event:
        owner = self._seats.behind_proxy(name)
        if not owner or (owner.number != seat and seat not in self._gms()):
            return _refusal(seat, "You have not claimed ", echo(name, seat=seat), ".")
        self._seats.free_proxy(name)
        return _notice(seat, "Posts by ", echo(name, seat=seat), " no longer play.")


def copies_played_post(post: PostRow, posts: Posts) -> bool:
    """A proxy deletes the original within a second or two, but a read may have come first."""
    return any(
        (other.seat, other.proxied) == (post.seat, False)
        and other.tags
        and post.text in other.text
        and post.posted_at - other.posted_at < _COPIED_WITHIN
        for other in posts.between(post.position - _POSTS_BETWEEN, post.position)
    )


def unclaimed(name: str) -> Event:
    claim = Typed(f"proxy {defuse(name)}")
    advice = (" · Nobody has claimed this name. From your own account, type ", claim, ", then post it again.")
    return Event(kind=EventKind.GUEST, ok=False, report=((Strong(defuse(name)), *advice),))


def _is_plain_roll(tag: Tag) -> bool:
    command = tag.parsed.inner if tag.parsed.verb in ("roll", "r") else tag.parsed
    return looks_like_dice(command.word) and "@" not in command.unlabelled


def _unquoted(words: Sequence[str]) -> str:
    name = " ".join(words)
    return name[1:-1] if len(name) > 2 and name[0] + name[-1] in ('""', "“”") else name


def _notice(seat: int, *spans: Span) -> Event:
    line: Line = (Person(seat), " · ", *spans)
    return Event(kind=EventKind.NOTICE, seat=seat, report=(line,))


def _refusal(seat: int, *spans: Span) -> Event:
    return replace(_notice(seat, Refusal(spans)), ok=False)
