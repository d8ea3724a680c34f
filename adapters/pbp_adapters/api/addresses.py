"""Threads' addresses, as people paste them."""

import re
from urllib.parse import urlsplit

from pbp_adapters.errors import BadSettings

_END = r"(?:\.json)?(?:[/?#&].*)?"

REDDIT_SITE = "https://www.reddit.com"
DISCORD_SITE = "https://discord.com"
REDDIT_HOSTS = r"(?:[\w-]+\.)?reddit\.com|redd\.it"
DISCORD_HOSTS = r"(?:\w+\.)?discord(?:app)?\.com"

# Each matches what follows the forum's own address.
REDDIT = rf"(?:(?:/(?P<area>r|u|user)/(?P<board>[\w-]+))?/comments)?/(?P<id>[a-z0-9]{{2,12}}){_END}"
DISCORD = rf"/channels/(?P<guild>\d+)/(?:\d+/threads/)?(?P<id>\d+){_END}"
DISCOURSE = rf"/t/(?:(?!\d+/)[^/?#]+/)?(?P<id>\d+){_END}"
NODEBB = rf"(?:/api)?/topic/(?P<id>\d+|[0-9a-f-]{{36}}){_END}"
XENFORO = rf"/(?:index\.php[?/])?threads/(?:[^/?#]*\.)?(?P<id>\d+){_END}"
# The addresses of posts that do not name their thread.
DISCOURSE_POST = rf"/p/(?P<id>\d+){_END}"
NODEBB_POST = rf"/post/(?P<id>\d+){_END}"
XENFORO_POST = rf"/(?:index\.php[?/])?(?:posts/|goto/post[?&]id=)(?P<id>\d+){_END}"


def split(address: str) -> tuple[str, str, str]:
    """The scheme, the host, and all the rest."""
    address = address.strip().strip("<>")
    try:
        parts = urlsplit(address if "://" in address else f"https://{address}")
    except ValueError:
        return "", "", ""
    return parts.scheme, parts.netloc.lower(), parts.path + (f"?{parts.query}" if parts.query else "")


def parse(
    address: str, shape: str, *, site: str, example: str, hosts: str = "", by_number: str = ""
) -> re.Match[str]:
    """Match an address on `site`, or on one of the service's other `hosts`.

    Where a thread's bare number will do, `by_number` is the path to put it in.
    """
    if by_number and address.strip().isdecimal():
        address = site + by_number.format(address.strip())
    if found := match(address, shape, site, hosts):
        return found
    home = split(site)[1]
    raise BadSettings(f"That is not the address of a thread on {home}. It should look like {site}{example}")


def match(address: str, shape: str, site: str, hosts: str = "") -> re.Match[str] | None:
    _, host, rest = split(address)
    _, home, folder = split(site)
    if host.removeprefix("www.") == home.removeprefix("www.") or (hosts and re.fullmatch(hosts, host)):
        return re.fullmatch(shape, rest.removeprefix(folder), re.IGNORECASE)
    return None


def service_at(address: str) -> tuple[str, str] | None:
    """The kind and usual `url` of a service that has several hosts, if the address is on one of them."""
    _, host, _ = split(address)
    if re.fullmatch(REDDIT_HOSTS, host):
        return "reddit", REDDIT_SITE
    return ("discord", DISCORD_SITE) if re.fullmatch(DISCORD_HOSTS, host) else None


def site_of(address: str) -> tuple[str, str] | None:
    """The kind and `url` of the forum that a thread is on. For Discourse and NodeBB, only a guess."""
    if known := service_at(address):
        return known
    scheme, host, rest = split(address)
    for kind, shape in (("discourse", DISCOURSE), ("nodebb", NODEBB)):
        if host and (match := re.fullmatch(f"(?P<folder>[^?]*?){shape}", rest)):
            return kind, f"{scheme}://{host}{match['folder']}"
    return None
