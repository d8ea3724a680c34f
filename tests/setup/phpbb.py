"""As much of phpBB's pages as a member needs to log in, read and reply."""

from html import escape

from tests.standins.server import Answer, StandIn, route

PAGE = 10
LISTED = 25


class PhpBBStandIn(StandIn):
    kind = "phpbb"

    def __init__(self):
        super().__init__()
        self.users["Anonymous"] = "1"
        self.captcha = self.held = False
        self.mail_rights = {"read", "send"}
        self.lists_activity = True

    def credentials(self, user):
        return {"username": user, "password": f"{user}-pw"}

    def address(self, thread):
        return f"{self.url}/viewtopic.php?t={thread.id}"

    def authenticate(self, request):
        return self.user_named(request.headers.get("Cookie", "").removeprefix("phpbb3_u="))

    def logins(self):
        return sum(request.method == "POST" and request.path == "/ucp.php" for request in self.requests)

    def page(self, request, body):
        link = f'<a href="ucp.php?mode={"logout" if request.user else "login"}">In or out</a>'
        return f'<html lang="en"><body id="phpbb">{link}{body}<div id="page-footer"></div></body></html>'

    def notice(self, request, text, status=200):
        return Answer(status, self.page(request, f'<div id="message"><p>{text}</p></div>'))

    def login_form(self, request, error=""):
        error = error and f'<div class="error">{error}</div>'
        captcha = '<div class="g-recaptcha" data-sitekey="k"></div>' * self.captcha
        fields = '<input name="username"><input type="password" name="password">'
        return self.page(
            request, f'<form id="login" action="ucp.php?mode=login">{error}{fields}{captcha}</form>'
        )

    @route("GET", r"/(?:index\.php)?")
    def index(self, request):
        return self.page(request, "")

    @route("GET", "/ucp.php")
    def control_panel(self, request):
        if request.query.get("mode") == "login" or not request.user:
            return self.login_form(request)
        right = "send" if request.query.get("mode") == "compose" else "read"
        if right not in self.mail_rights:
            return self.notice(request, f"You are not authorised to {right} private messages.", 403)
        return self.page(request, '<form><textarea name="message"></textarea></form>')

    @route("POST", "/ucp.php")
    def log_in(self, request):
        name = request.body["username"]
        if request.body["password"] != f"{name}-pw":
            return self.login_form(request, "You have specified an incorrect password.")
        return Answer(
            302, "", {"Location": "/index.php", "Set-Cookie": f"phpbb3_u={self.user_id(name)}; Path=/"}
        )

    @route("GET", "/viewtopic.php")
    def topic(self, request):
        if not (thread := self.threads.get(request.query["t"])):
            return self.notice(request, "The requested topic does not exist.", 404)
        if thread.private and not request.user:
            return self.login_form(request, "The board requires you to be logged in to view this forum.")
        shown = (post for post in thread.posts if not post.extra.get("held") or post.author == request.user)
        posts = [post for post in shown if not post.deleted]
        last = (len(posts) - 1) // PAGE * PAGE
        start = min(int(request.query.get("start", 0)) // PAGE * PAGE, last)
        turns = {"canonical": start, "prev": start - PAGE, "next": start + PAGE}
        links = [
            f'<a rel="{rel}" href="{thread.url}&start={at}"></a>'
            for rel, at in turns.items()
            if 0 <= at <= last
        ]
        return self.page(
            request,
            f'<link rel="canonical" href="{thread.url}&start={start}">{"".join(links)}'
            f'<ul class="pagination"><li>1</li><li>{last // PAGE + 1}</li></ul>'
            '<ul id="nav-breadcrumbs"><a href="viewforum.php?f=2">Games</a></ul>'
            f'<h2 class="topic-title">{escape(thread.title)}</h2>'
            + "".join(map(self.shown, posts[start : start + PAGE])),
        )

    def shown(self, post):
        profile = f"memberlist.php?u={self.user_id(post.author)}"
        html = post.extra.get("html") or escape(post.text).replace("\n", "<br>")
        held = '<p class="post-notice unapproved">Not approved</p>' if post.extra.get("held") else ""
        return (
            f'<div class="post" id="p{post.id}"><div class="postbody"><p class="author">'
            f'<a class="username" href="{profile}">{escape(post.author)}</a>'
            f'<time datetime="{post.iso_time}"></time></p>{held}<div class="content">{html}</div></div></div>'
        )

    @route("GET", "/posting.php")
    def reply_form(self, request):
        if self.threads[request.query["t"]].locked:
            return self.notice(
                request, "This topic is locked, you cannot edit posts or make further replies."
            )
        return self.page(request, '<form><textarea name="message"></textarea></form>')

    @route("POST", "/posting.php")
    def reply(self, request):
        thread = self.threads[request.query["t"]]
        post = self.post(thread, request.user, request.body["message"], held=self.held)
        if self.held:
            return Answer(302, "", {"Location": thread.url})
        return Answer(302, "", {"Location": f"/viewtopic.php?p={post.id}#p{post.id}"})

    @route("GET", "/search.php")
    def active_topics(self, request):
        if not self.lists_activity:
            return self.notice(request, "Sorry but you are not permitted to use the search system.", 403)
        threads = sorted(self.threads.values(), key=lambda thread: -int(thread.posts[-1].id))[:LISTED]
        rows = (
            f'<li class="row"><a class="topictitle" href="{thread.url}"></a>'
            f'<dd class="lastpost"><a href="#p{thread.posts[-1].id}"></a></dd></li>'
            for thread in threads
        )
        return self.page(request, f'<ul class="topics">{"".join(rows)}</ul>')
