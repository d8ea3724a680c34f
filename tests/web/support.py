from datetime import timedelta

from pbp_adapters.web.scraper import Scraper
from pbp_adapters.web.settings import ScraperSettings


def scraper(table, memory=None):
    """The adapter for a `[forums.NAME]` table, with no pauses."""
    settings = ScraperSettings(**table | {"request_gap": timedelta(), "post_gap": timedelta()})
    return Scraper(settings, {} if memory is None else memory)
