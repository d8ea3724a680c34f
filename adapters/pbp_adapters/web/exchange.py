"""From a response to a page, and from a form on it to the next response."""

import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from pbp_adapters.http import Response, Session
from pbp_adapters.web.forms import fill_in
from pbp_adapters.web.profile import Form, Selectors
from pbp_adapters.web.selector import Element
from pbp_adapters.web.webpage import WebPage


def parse(response: Response, selectors: Selectors) -> WebPage:
    served_at = datetime.now(UTC)
    with suppress(ValueError):
        served_at = parsedate_to_datetime(response.headers.get("Date", "")).replace(tzinfo=UTC)
    return WebPage(
        response.content,
        selectors,
        url=response.url,
        status=response.status,
        content_type=response.headers.get("Content-Type", ""),
        served_at=served_at,
    )


def submit(
    session: Session, page: WebPage, form: Element, recipe: Form, values: Mapping[str, str], *, stores: bool
) -> Response:
    """Send a form once. A redirect is followed only if nothing is stored: otherwise it is the answer."""
    time.sleep(recipe.wait)
    return session.post(
        page.resolve(form.get("action") or page.url),
        data=fill_in(form, recipe, values, page.charset),
        headers={"Content-Type": "application/x-www-form-urlencoded", "Referer": page.url},
        stores=stores,
        follow=not stores,
    )
