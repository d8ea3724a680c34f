"""A relay on loopback between the bot and a forum, for acting at the moment that a reply passes."""

import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, forum_url):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.forum = ("127.0.0.1", urlsplit(forum_url).port)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.before_reply = self.after_reply = lambda: True  # False drops the connection
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(socketserver.BaseRequestHandler):
    replying = False

    def handle(self):
        with socket.create_connection(self.server.forum) as forum, suppress(OSError):
            threading.Thread(target=self.answer, args=(forum,), daemon=True).start()
            while data := self.request.recv(65536):
                if data.startswith(b"POST /comment/"):
                    self.replying = True
                    if not self.server.before_reply():
                        return
                forum.sendall(data)

    def answer(self, forum):
        with suppress(OSError):
            while data := forum.recv(65536):
                replied, self.replying = self.replying, False
                if replied and not self.server.after_reply():
                    break
                self.request.sendall(data)
            self.request.shutdown(socket.SHUT_RDWR)
