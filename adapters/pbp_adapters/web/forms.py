"""Filling in a form as a browser would."""

from collections.abc import Mapping
from urllib.parse import urlencode

from bs4 import Tag

from pbp_adapters.web.profile import Form

_CAPTCHA = (
    ".g-recaptcha, .h-captcha, .cf-turnstile, [data-sitekey], [data-xf-init*=captcha], [data-ipscaptcha], "
    "input[name*=captcha i], input[name=confirm_code], input[name=qa_answer], input[name=imagestring], "
    "input[name*='_vv[']:not([name*='[hp]']), input[name^=humanverify]"
)
_NOT_SENT = ("submit", "button", "image", "reset", "file")


def has_captcha(form: Tag) -> bool:
    return bool(form.select_one(_CAPTCHA))


def fill_in(form: Tag, recipe: Form, values: Mapping[str, str], charset: str) -> str:
    """The form's own fields, less those that the recipe omits, and then the recipe's."""
    ours = {name.format_map(values): value.format_map(values) for name, value in recipe.fields.items()}
    left_out = {*ours, *(name.format_map(values) for name in recipe.omit)}
    theirs = [
        (str(control["name"]), value)
        for control in form.select("input[name], textarea[name], select[name]")
        if control["name"] not in left_out and (value := _value(control)) is not None
    ]
    return urlencode([*theirs, *ours.items()], encoding=charset, errors="xmlcharrefreplace")


def _value(control: Tag) -> str | None:
    kind = str(control.get("type", "")).lower()
    if kind in _NOT_SENT or control.has_attr("disabled"):
        return None
    if kind in ("checkbox", "radio"):
        return str(control.get("value", "on")) if control.has_attr("checked") else None
    if control.name == "select":
        option = control.select_one("option[selected]") or control.select_one("option")
        return str(option.get("value", option.get_text())) if option else None
    return control.get_text() if control.name == "textarea" else str(control.get("value", ""))
