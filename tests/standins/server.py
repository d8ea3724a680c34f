"""What every stand-in shares: a small forum in memory, served over HTTP on loopback, with faults on demand.

with RedditStandIn() as site:
    thread = site.start_thread("Morgan", "The Sunken Keep", "Roll for initiative!")
    site.post(thread, "Alice", "[[1d20]]")
    site.fail("POST", "/api/comment", status=500, after_storing=True)
    site.settings()  # the bot's [forums.NAME] table; the thread's address is thread.url
"""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler
from itertools import count
from urllib.parse import parse_qs, urlsplit

from markdown_it import MarkdownIt

from tests.loopback import Loopback

BOT = "dicebot"
MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])


@dataclass(eq=False)
class StoredThread:
    id: str
    title: str
    board: str | None
    url: str = ""
    locked: bool = False
    private: bool = False  # the bot may not see it
    members: list = field(default_factory=list)  # of a private conversation
    posts: list = field(default_factory=list)

    def is_open_to(self, user):
        return user in self.members if self.members else not self.private

    def by(self, author):
        return [post for post in self.posts if post.author == author and not post.deleted]


@dataclass(eq=False)
class StoredPost:
    id: str
    author: str
    text: str
    time: float
    thread: StoredThread | None = None
    under: "StoredPost | None" = None
    to: str | None = None  # of a private message
    subject: str = ""
    deleted: bool = False
    edits: int = 0
    extra: dict = field(default_factory=dict)  # fields of the service's own JSON, laid over the usual ones

    @property
    def iso_time(self):
        return datetime.fromtimestamp(self.time, UTC).isoformat()


@dataclass
class Request:
    method: str
    path: str
    query: dict
    body: dict
    headers: object
    user: str | None = None


@dataclass
class Answer(Exception):
    """Returned or raised by a route. No status means that the connection is dropped."""

    status: int | None
    body: object = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Fault:
    method: str
    path: str
    answer: Answer
    after_storing: bool
    times: int


def route(method, pattern):
    def mark(function):
        function.route = (method, re.compile(pattern))
        return function

    return mark


class StandIn(Loopback):
    kind = ""
    first_id = 100

    def __init__(self):
        self.threads = {}
        self.posts = {}
        self.messages = []
        self.requests = []
        self.users = {}
        self.now = time.time  # replace it to post in the past
        self._numbers = count(self.first_id)
        self._faults = []
        self.busy = threading.RLock()  # while it is held, no request is answered
        self._routes = [getattr(self, name) for name in dir(self) if hasattr(getattr(self, name), "route")]
        super().__init__(_Handler)

    def settings(self, user=BOT):
        """The config table that logs in as `user`."""
        self.user_id(user)
        return {"kind": self.kind, "url": self.url, **self.credentials(user)}

    def user_id(self, name):
        return self.users.setdefault(name, str(len(self.users) + 1))

    def user_named(self, user_id):
        return next((name for name, known in self.users.items() if known == str(user_id)), None)

    def new_id(self):
        return str(next(self._numbers))

    def start_thread(self, author="Morgan", title="The Sunken Keep", text="The gate is open.", board="games"):
        with self.busy:
            thread = StoredThread(self.new_id(), title, board)
            thread.url = self.address(thread)
            self.threads[thread.id] = thread
            self.post(thread, author, text)
            return thread

    def post(self, thread, author, text, under=None, **extra):
        with self.busy:
            self.user_id(author)
            post = StoredPost(self.new_post_id(thread), author, text, self.now(), thread, under, extra=extra)
            thread.posts.append(post)
            self.posts[post.id] = post
            return post

    def new_post_id(self, thread):
        return self.new_id()

    def edit(self, post, text):
        post.text = text
        post.edits += 1

    def delete(self, post):
        post.deleted = True

    def message(self, author, text, to=BOT, subject="A secret"):
        with self.busy:
            self.user_id(author), self.user_id(to)
            message = StoredPost(self.new_id(), author, text, self.now(), to=to, subject=subject)
            self.messages.append(message)
            return message

    def fail(self, method, path, *, status=None, body="", headers=None, after_storing=False, times=1):
        """Spoil the next requests whose path starts with `path`. With no status, hang up."""
        self._faults.append(Fault(method, path, Answer(status, body, headers or {}), after_storing, times))

    def conversation(self, author, to, subject, text):
        """For services where private messages form threads of their own."""
        thread = self.start_thread(author, subject, text, board=None)
        thread.members = [author, to]
        self.user_id(to)
        return thread

    def answer(self, request):
        with self.busy:
            self.requests.append(request)
            for fault in self._faults:
                if fault.times and fault.method == request.method and request.path.startswith(fault.path):
                    fault.times -= 1
                    if fault.after_storing:
                        self._dispatch(request)
                    return fault.answer
            return self._dispatch(request)

    def _dispatch(self, request):
        try:
            request.user = self.authenticate(request)
            for handler in self._routes:
                method, pattern = handler.route
                if method == request.method and (match := pattern.fullmatch(request.path)):
                    answer = handler(request, *match.groups())
                    return answer if isinstance(answer, Answer) else Answer(200, answer)
        except Answer as refusal:
            return refusal
        return Answer(404, {"message": "Not Found"})


def _fields(encoded):
    return {name: values[0] if len(values) == 1 else values for name, values in parse_qs(encoded).items()}


class _Handler(BaseHTTPRequestHandler):
    def serve(self):
        address = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length") or 0)).decode()
        body = json.loads(sent) if "json" in self.headers.get("Content-Type", "") else _fields(sent)
        request = Request(self.command, address.path, _fields(address.query), body, self.headers)
        answer = self.server.owner.answer(request)
        if answer.status is None:
            return
        is_text = isinstance(answer.body, str)
        content = (answer.body if is_text else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        usual = {
            "Content-Type": "text/html" if is_text else "application/json",
            "Content-Length": len(content),
        }
        for name, value in (usual | answer.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = serve

    def date_time_string(self, _=None):
        return super().date_time_string(self.server.owner.now())

    def handle(self):
        with suppress(ConnectionError):  # a client hangs up on an answer that is too large
            super().handle()

    def log_message(self, *_):
        pass
