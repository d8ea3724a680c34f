"""A tally as a post for its forum, and as JSON."""

from typing import Any

from pbp.render.blocks import Renderer, printable
from pbp.tally.counting import Tally
from pbp_adapters.document import Bold
from pbp_adapters.markup.bbcode import BBCode
from pbp_adapters.markup.html import Html
from pbp_adapters.markup.markdown import Markdown
from pbp_adapters.markup.writer import Writer
from pbp_adapters.web.profile_loading import is_built_in, load_profile
from pbp_engine.values.report import Aside, Cite, Person
from pbp_engine.values.wording import counted, report_of


def as_post(tally: Tally, kind: str) -> str:
    posts = tally.posts

    def name(person: Person) -> Bold:
        return Bold(printable(posts[person.entry or 0].author))

    first, last = Cite(f"post {posts[0].id}", 0), Cite(f"post {posts[-1].id}", len(posts) - 1)
    extent = (Aside(f"{counted(len(posts), 'post')}, from"), " ", first, " ", Aside("to"), " ", last)
    renderer = Renderer(name, url_of=lambda number: posts[number].url)
    return _writer(kind).write(renderer.blocks(report_of([*tally.blocks, extent])))


def _writer(kind: str) -> Writer:
    if kind == "nodebb" or not is_built_in(kind):
        return Markdown()
    writer = load_profile(kind).writer
    return BBCode() if isinstance(writer, Html) else writer  # no editor takes pasted HTML


def as_json(tally: Tally) -> dict[str, Any]:
    def voter(number: int) -> dict[str, str | None]:
        post = tally.posts[number]
        return {"name": post.author, "post": post.id, "url": post.url if "://" in post.url else None}

    count = tally.count
    return {
        "counts": count.counts,
        "leader": count.leader,
        "voters": {
            choice.name: [voter(ballot.entry) for ballot in choice.ballots] for choice in count.choices
        },
        "from": tally.posts[0].id,
        "to": tally.posts[-1].id,
    }
