"""The adapter of a simulated forum, which does at random everything that real ones do wrong."""

import re
from datetime import timedelta
from urllib.parse import quote

from pbp_adapters import errors
from pbp_adapters.forum import Forum, Settings, Traits
from pbp_adapters.posts import Account, Page, Sent, Thread
from tests.simulation.site import BOT, MARKUP, Message, rendered

PAGE = 10
INBOX = 200  # messages that it lists
_ADDRESS = re.compile(r'(?<=href=")[^"]+')
_NO_ANSWER = "No answer came."


class UnreliableForum(Forum):
    def __init__(self, site, memory):
        super().__init__(Settings(kind=site.name, username=BOT, post_gap=timedelta()), memory)
        self.site = site
        self.traits = Traits(
            max_length=3000, threaded=site.threaded, private_messages=site.has_messages, edits=True
        )

    def thread(self, address):
        name = address.rpartition("/")[2]
        return Thread(name, f"{self.site.url}/{name}")

    def account(self):
        return Account(BOT, BOT)

    def served_at(self):
        return self.site.clock()

    def write(self, blocks):
        return MARKUP.write(blocks)

    def check_reply(self, thread):
        self._request()

    def activity(self, threads):
        self._request()
        return {thread.id: self.site.shown(thread.id)[-1].id for thread in threads}

    def page(self, thread, cursor=None):
        site = self.site
        self._request()
        if site.happens("pages shifted"):
            site.shift_pages(thread.id)
        if site.happens("half a page"):
            raise errors.CutShort("The page was cut short.")
        posts = site.shown(thread.id)
        site.on_read(thread.id)
        last = (len(posts) - 1) // PAGE
        number = min(int(cursor or 0), last)
        return Page(
            posts=tuple(posts[number * PAGE : (number + 1) * PAGE]),
            cursor=str(number),
            next=str(number + 1) if number < last else None,
            previous=str(number - 1) if number else None,
        )

    def held_posts(self, thread, cursor):
        if not self.site.shows_held:
            return ()
        self._request()
        return [post for post in self.site.held(thread.id) if post.author == BOT]

    def reply(self, thread, text, *, under=None):
        site = self.site
        self._write("posts")
        if site.happens("time-out before storing"):
            raise errors.FateUnknown(_NO_ANSWER)
        if site.happens("200 without storing"):
            return Sent()
        held = site.happens("reply held")
        slowly = held and timedelta(hours=site.random.random())
        # If the bot cannot learn that a post is held, only a prompt moderator keeps it from being sent again.
        held_for = slowly if site.shows_held else held and timedelta(minutes=1)
        id = site.post(thread.id, BOT, held_for=held_for, **self._as_shown(text))
        site.on_reply(thread.id)
        site.step()
        if site.happens("time-out after storing"):
            raise errors.FateUnknown(_NO_ANSWER)
        if held:
            _, post = site.threads[thread.id].held.pop()
            site.threads[thread.id].held.append((site.clock() + slowly, post))
        return Sent(id, held=held)

    def edit(self, thread, post_id, text):
        self._write("edits")
        if self.site.happens("edit timed out"):
            raise errors.FateUnknown(_NO_ANSWER)
        self.site.edit(thread.id, post_id, **self._as_shown(text))
        self.site.step()
        if self.site.happens("answer to an edit lost"):
            raise errors.FateUnknown(_NO_ANSWER)

    def inbox(self, known):
        self._request()
        return [message for message in self.site.inbox[-INBOX:] if message.id not in known]

    def whisper(self, to, subject, text):
        site = self.site
        self._write("messages")
        if site.happens("message timed out"):
            raise errors.FateUnknown(_NO_ANSWER)
        site.mailboxes[to.id].append(message := Message(subject, MARKUP.read(text)))
        site.step()
        if site.happens("answer to a message lost"):
            raise errors.FateUnknown(_NO_ANSWER)
        site.just_sent.append(message)
        return Sent()

    def _as_shown(self, source):
        # Nobody reads the marks of the bot's own posts, and their source would fill a benchmark's memory.
        fields, site = rendered(source) | {"marked": None}, self.site
        if site.rewrites_links and _ADDRESS.search(fields["html"]):
            site.faults.struck["links rewritten"] += 1
            fields["html"] = _ADDRESS.sub(lambda url: f"{site.url}/away?to={quote(url[0])}", fields["html"])
        return fields

    def _write(self, kind):
        """Each kind has a limit of its own, and the forum does not always say how long it lasts."""
        site, now = self.site, self.site.clock()
        self._request()
        if site.happens(f"429 on {kind}"):
            site.limits[kind] = now + timedelta(seconds=site.random.randint(1, 1200))
        if wait := max(site.limits.get(kind, now) - now, timedelta()):
            raise errors.TooFast(f"Too many {kind}.", site.random.choice((wait, None)))

    def _request(self):
        site = self.site
        site.step()
        site.requests += 1
        if site.happens("login expired"):
            site.logged_in = False
        if site.happens("429"):
            raise errors.TooFast("Slow down.", timedelta(seconds=site.random.randint(1, 120)))
        if site.happens("5xx"):
            raise errors.Unreachable("The forum has a fault of its own.")
        if not site.logged_in:
            site.logged_in = True
            self._request()
