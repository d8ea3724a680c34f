"""What a simulated forum holds. It outlasts the bot's crashes."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from itertools import count

from pbp_adapters.markup.markdown import Markdown
from pbp_adapters.posts import Post
from pbp_adapters.practice import RENDERER

BOT = "dicebot"
MARKUP = Markdown()


@dataclass
class Stored:
    shown: list = field(default_factory=list)
    held: list = field(default_factory=list)  # with the time at which a moderator approves each


@dataclass
class Message:
    """A private one, from the bot."""

    subject: str
    text: str
    is_noted: bool = False  # the bot heard that it had arrived, and lived to write that down


def rendered(source):
    """The fields of a post that is written in markup."""
    html, marked = RENDERER.render(source), partial(MARKUP.marked, source)
    return {"text": MARKUP.read(source), "html": html, "marked": marked}


class Site:
    def __init__(self, name, clock, faults, *, threaded=False, has_messages=False, shows_held=False):
        self.name, self.clock, self.random = name, clock, faults.random
        self.faults, self.happens = faults, faults.happens
        self.threaded, self.has_messages, self.shows_held = threaded, has_messages, shows_held
        self.url = f"https://{name}.invalid"
        self.rewrites_links = False
        self.threads = {}
        self.chatter = {}  # by thread: posts that may be deleted
        self.were_held = set()  # the ids of posts
        self.replaced = []  # posts as they were before an edit
        self.inbox = []  # the bot's
        self.mailboxes = defaultdict(list)  # by account
        self.just_sent = []  # messages, since the bot's last commit
        self.limits = {}  # when each kind of write is taken again
        self.requests = 0
        self.step = lambda: None  # called wherever the bot may be stopped
        self.on_read = self.on_reply = lambda thread: None
        self.logged_in = False
        self.ids = count(1)
        self._skew = timedelta()

    def post(self, thread, author, text, *, held_for=None, **fields):
        if self.happens("forum's clock skewed"):
            self._skew = timedelta(minutes=self.random.randint(-180, 180))
        id = str(next(self.ids))
        fields = {"url": f"{self.url}/{thread}#p{id}", "posted_at": self.clock() + self._skew, **fields}
        post = Post(id=id, author=author, author_id=author.casefold(), text=text, **fields)
        stored = self.threads.setdefault(thread, Stored())
        if held_for:
            self.were_held.add(id)
            stored.held.append((self.clock() + held_for, post))
        else:
            stored.shown.append(post)
        return id

    def hold_up(self):
        """How long a moderator keeps a player's post, if at all."""
        return timedelta(minutes=self.random.randint(1, 60)) if self.happens("post held") else None

    def write_to_bot(self, author, text):
        id, account = f"m{next(self.ids)}", author.casefold()
        self.inbox.append(Post(id=id, author=author, author_id=account, text=text, posted_at=self.clock()))

    def edit(self, thread, id, **fields):
        posts = self.shown(thread)
        [place] = (place for place, post in enumerate(posts) if post.id == id)
        self.replaced.append(posts[place])
        posts[place] = replace(posts[place], **fields)

    def shown(self, thread):
        stored, now = self.threads[thread], self.clock()
        if approved := [post for at, post in stored.held if at <= now]:
            stored.held = [(at, post) for at, post in stored.held if at > now]
            stored.shown = sorted(stored.shown + approved, key=lambda post: int(post.id))
        return stored.shown

    def held(self, thread):
        self.shown(thread)
        return [post for _, post in self.threads[thread].held]

    def replies(self, thread, after=0):
        """The bot's posts, since the one with this id."""
        return [post for post in self.shown(thread) if post.author == BOT and int(post.id) > int(after)]

    def shift_pages(self, thread):
        if chatter := self.chatter.get(thread):
            gone = chatter.pop()
            self.threads[thread].shown = [post for post in self.shown(thread) if post.id != gone]
