"""Which engine a saved page belongs to."""

import re

from bs4 import UnicodeDammit
from w3lib.encoding import html_body_declared_encoding

from pbp_adapters.errors import ForumError, Unreadable
from pbp_adapters.posts import MAX_PAGE_BYTES, Page
from pbp_adapters.web.profile import OwnProfile
from pbp_adapters.web.profile_loading import is_built_in, load_profile
from pbp_adapters.web.reading import lone_page
from pbp_adapters.web.webpage import WebPage

# Pieces of markup that outlive a change of skin. A post that quotes one can add a vote, but not win:
# each engine with a vote is tried until one finds posts.
_SIGNS = {
    "phpbb": ('id="phpbb"', "viewtopic.php?", "ucp.php?mode=", 'class="postprofile"', 'class="postbody"'),
    "mybb": ("my_post_key", 'id="pid_', "MyBB", "member.php?action=", "<!-- start: ", 'class="post_body'),
    "smf": ("smf_scripturl", "index.php?action=", 'class="post_wrapper"', 'id="forumposts"'),
    "xenforo": ('id="XF"', "data-xf-init", "_xfToken", 'class="bbWrapper"', 'data-content="post-'),
    "vbulletin": ('id="post_message_', 'content="vBulletin', "vbulletin_", "securitytoken"),
    "invision": ("elComment_", "ipsApp", "data-ipsTooltip", "data-ipstooltip", "csrfKey", "core.front.core."),
    "spirit": ("spirit_wrapper", "stModules.", "comments_list__comment", "/static/spirit/", "spirit."),
    "nodebb": ('component="post"', "ajaxify-data", "nodebb", 'component="topic"'),
    "discourse": ('content="Discourse', "data-preloaded", "discourse_theme", "crawler-post"),
}  # fmt: skip
KINDS = (*_SIGNS, "reddit", "discord", "xenforo-api", "custom")


def candidates(source: str, kind: str | None, profile: OwnProfile | None) -> list[str]:
    """The engines that may have made this page, the likeliest first, unless the user has said which."""
    if kind:
        return [kind]
    votes = {name: sum(sign in source for sign in signs) for name, signs in _SIGNS.items()}
    likeliest = sorted((name for name in votes if votes[name]), key=lambda name: -votes[name])
    return [*likeliest, "custom"] if profile else likeliest


def saved_page(
    content: bytes, kind: str | None = None, profile: OwnProfile | None = None
) -> tuple[str, Page]:
    """Read a saved page or API reply. For a page, `next` is its link to the next one, as it gives it."""
    if len(content) > MAX_PAGE_BYTES:
        raise Unreadable(f"The page is larger than {MAX_PAGE_BYTES // 1_000_000} MB, the limit.")
    if not content.strip():
        raise Unreadable("The file is empty.")
    # A file has no HTTP header, and may have been saved in another encoding than it declares.
    likely = ["utf-8", html_body_declared_encoding(content) or "utf-8", "cp1252"]
    source = UnicodeDammit(content, user_encodings=likely).unicode_markup or ""
    if re.match(r"\s*[\[{]", source):
        from pbp_adapters.detect import saved_json  # loads pydantic and requests, which HTML does without

        if found := saved_json.saved_page(source):
            return found
    errors: list[ForumError] = []
    for candidate in candidates(source, kind, profile):
        if not (profile or is_built_in(candidate)):
            errors.append(Unreadable(f"pbp reads {candidate} through its API. Give the thread's address."))
            continue
        web_page = WebPage(source, load_profile(candidate, profile))
        try:
            return candidate, lone_page(web_page)
        except ForumError as error:
            errors.append(error)
    raise errors[0] if errors else unknown_engine()


def unknown_engine() -> Unreadable:
    engines = "phpBB, MyBB, SMF, XenForo, vBulletin, Invision, Spirit, NodeBB, Discourse or Reddit"
    return Unreadable(f"This is no page of {engines}. For another engine, see docs/profiles.md.")
