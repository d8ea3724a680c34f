"""Filling in and sending a form as a browser would."""

import time
from collections.abc import Mapping
from urllib.parse import urlencode

from pbp_adapters.http import Response, Session
from pbp_adapters.web.profile import Form
from pbp_adapters.web.selector import Element, Selector
from pbp_adapters.web.webpage import WebPage

CAPTCHA = Selector(
    ".g-recaptcha, .h-captcha, .cf-turnstile, [data-sitekey], [data-xf-init*=captcha], [data-ipscaptcha], "
    "input[name*=captcha i], input[name=confirm_code], input[name=qa_answer], input[name=imagestring], "
    "input[name*='_vv[']:not([name*='[hp]']), input[name^=humanverify]"
)
_CONTROLS = Selector("input[name], textarea[name], select[name]")
_CHOSEN = Selector("option[selected]", "option")
_NOT_SENT = ("submit", "button", "image", "reset", "file")


def submit(
    session: Session, page: WebPage, form: Element, recipe: Form, values: Mapping[str, str], *, stores: bool
) -> Response:
    """Send a form once. A redirect is followed only if nothing is stored: otherwise it is the answer."""
    time.sleep(recipe.wait)
    return session.post(
        page.resolve(form.get("action") or page.url),
        data=_filled_in(form, recipe, values, page.charset),
        headers={"Content-Type": "application/x-www-form-urlencoded", "Referer": page.url},
        stores=stores,
        follow=True,
    )


def _filled_in(form: Element, recipe: Form, values: Mapping[str, str], charset: str) -> str:
    """The form's own fields, less those that the recipe omits, and then the recipe's."""
    ours = {name.format_map(values): value.format_map(values) for name, value in recipe.fields.items()}
    left_out = {*ours, *(name.format_map(values) for name in recipe.omit)}
    theirs = [
        (name, value)
        for control in _CONTROLS.elements(form)
        if (name := control.get("name", "")) not in left_out and (value := _value(control)) is not None
    ]
    return urlencode([*theirs, *ours.items()], encoding=charset, errors="xmlcharrefreplace")


def _value(control: Element) -> str | None:
    kind = control.get("type", "").lower()
    if kind in _NOT_SENT or "disabled" in control.attrib:
        return None
    if kind in ("checkbox", "radio"):
        return control.get("value", "on") if "checked" in control.attrib else None
    if control.tag == "select":
        option = _CHOSEN.element(control)
        return None if option is None else option.get("value", option.text or "")
    return control.text or "" if control.tag == "textarea" else control.get("value", "")
