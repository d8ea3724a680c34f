"""Finds the mistakes that show once a GM's own profile is laid over the engine's, before any game."""

import re

from pbp_adapters.document import Bold, Code, Folded, Heading, Italic, Link, Mention, Paragraph, Strike, Table
from pbp_adapters.posts import Account
from pbp_adapters.web.profile import Profile

_LINE = (
    Bold("a"),
    Italic("a"),
    Strike("a"),
    Code("a"),
    Link("a", "http://a"),
    Mention(Account("1", "a")),
    ":)",
)
_EVERY_BLOCK = (Heading("a"), Paragraph((_LINE,)), Table(("a",), ((_LINE,),)), Folded("a", ("a",)))


def check_profile(profile: Profile) -> None:
    """Raise `ValueError` or `re.error` at the first mistake."""
    for key in ("post", "id", "author", "body"):
        if not getattr(profile.selectors, key):
            raise ValueError(f"selectors.{key} is missing.")
    _check_addresses(profile)
    try:
        profile.own_words("<img class='smiley' src='a.png'>")
        profile.writer().write(_EVERY_BLOCK)
    except Exception as error:  # a flavour's values are templates and tables, which can be wrong in any way
        raise ValueError(f"[reading] or [writing] cannot be used ({error}).".replace("\n", " ")) from None


def _check_addresses(profile: Profile) -> None:
    address = profile.address
    for pattern in address.patterns:
        if "id" not in re.compile(pattern).groupindex:
            raise ValueError(f"“{pattern}” needs a group (?P<id>…) for the thread's id.")
    if address.by_offset and not re.compile(address.offset).groups:
        raise ValueError("address.offset needs a group for the offset.")
    re.compile(profile.account_cookie)
    _check_template(address.path, "thread")
    _check_template(address.first_page + address.page, "thread path page")
    _check_template(address.post, "thread path post")
    _check_template(profile.inbox.message_url, "id")
    for form, names in (
        (profile.login, "username password"),
        (profile.reply, "thread path text"),
        (profile.edit, "thread path post text"),
        (profile.whisper, "to_id to_name subject text"),
    ):
        _check_template(" ".join([form.url, *form.fields, *form.fields.values()]), names)
        re.compile(form.done)
        re.compile(form.held)


def _check_template(template: str, names: str) -> None:
    try:
        template.format(**dict.fromkeys(names.split(), ""))
    except (LookupError, AttributeError, ValueError):
        raise ValueError(f"“{template}” may name only {{{'}, {'.join(names.split())}}}.") from None
