import re
import time
from contextlib import suppress
from datetime import timedelta
from email.message import Message
from http.server import BaseHTTPRequestHandler
from typing import NamedTuple
from urllib.parse import parse_qsl

from pbp_adapters.web.scraper import Scraper
from pbp_adapters.web.settings import ScraperSettings
from tests.loopback import Loopback


def scraper(table, memory=None):
    """The adapter for a `[forums.NAME]` table, with no pauses."""
    settings = ScraperSettings(**table | {"request_gap": timedelta(), "post_gap": timedelta()})
    return Scraper(settings, {} if memory is None else memory)


class Server(Loopback):
    """Answers on loopback from `routes`: for each pattern of "METHOD /path", the answers in turn.

    The last answer repeats. An answer is a body, a `(status, headers, body)`, or a function of the handler.
    """

    def __init__(self, routes=None):
        self.routes = routes or {}
        self.seen = []
        self.now = time.time
        super().__init__(_Handler)

    def posted(self):
        return [request for request in self.seen if request.line.startswith("POST")]


class Request(NamedTuple):
    line: str
    headers: Message
    body: str

    @property
    def fields(self):
        return dict(parse_qsl(self.body, keep_blank_values=True))


def redirect(location, **headers):
    return 302, {"Location": location, **headers}, ""


class _Handler(BaseHTTPRequestHandler):
    def serve(self):
        owner, line = self.server.owner, f"{self.command} {self.path}"
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        owner.seen.append(Request(line, self.headers, sent))
        matching = (answers for pattern, answers in owner.routes.items() if re.match(pattern, line))
        answers = next(matching, [(404, {}, "")])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        with suppress(ConnectionError):
            if callable(answer):
                return answer(self)
            status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
            content = body.encode() if isinstance(body, str) else body
            self.send_response(status)
            for name, value in {"Content-Length": len(content), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)
        return None

    do_GET = do_POST = serve

    def date_time_string(self, _=None):
        return super().date_time_string(self.server.owner.now())

    def log_message(self, *_):
        pass
