"""A profile's way to point at a value on a page: `SELECTOR @ATTRIBUTE =~ PATTERN`, each part optional."""

import re
from collections.abc import Iterator
from functools import cache
from typing import cast

from cssselect import HTMLTranslator, SelectorError
from lxml import etree

Element = etree._Element

_SPACES = " \t\r\n"
_PARTS = re.compile(r"(.*?)(?<!\s)\s*+(?:(?<!\S)@([\w-]+))?\s*+(?:=~ (.*))?", re.DOTALL)


class Selector:
    """Alternatives, of which the first to find anything counts."""

    def __init__(self, *choices: str) -> None:
        self.choices = choices

    def __bool__(self) -> bool:
        return bool(self.choices)

    def check(self) -> None:
        """Raise `ValueError` for a choice that cannot be understood."""
        for choice in self.choices:
            try:
                list(_matches(choice, etree.Element("html")))
                re.compile(_compiled(choice)[2] or "")
            except (SelectorError, etree.XPathError, re.error, OverflowError) as error:
                raise ValueError(f"“{choice}”: {error}") from None

    def narrowed_to(self, source: str) -> "Selector":
        """Without the choices that begin with a class which the page lacks, which saves time on each post."""
        first_classes = (re.fullmatch(r"\w*\.([\w-]+)(?:[ .:\[][^,]*)?", choice) for choice in self.choices)
        pairs = zip(self.choices, first_classes, strict=True)
        return Selector(*(choice for choice, first in pairs if not first or first[1] in source))

    def finds(self, root: Element) -> bool:
        return self.element(root) is not None

    def element(self, root: Element) -> Element | None:
        return next((element for choice in self.choices for element, _ in _matches(choice, root)), None)

    def elements(self, root: Element) -> list[Element]:
        for choice in self.choices:
            if found := [element for element, _ in _matches(choice, root)]:
                return found
        return []

    def every_element(self, root: Element) -> list[Element]:
        """Of all the choices, not just the first to find any."""
        return [element for choice in self.choices for element, _ in _matches(choice, root)]

    def value(self, root: Element) -> str:
        return next(self.every_value(root), "")

    def name(self, root: Element) -> str:
        """A value whose unusual spaces are kept: with them, it is another account's name."""
        for choice in self.choices:
            for element, value in _matches(choice, root):
                text = "".join(map(str, element.itertext())) if value is None else value
                if text.strip():
                    return re.sub(f"[{_SPACES}]+", " ", text).strip(" ")
        return ""

    def every_value(self, root: Element) -> Iterator[str]:
        matches = (match for choice in self.choices for match in _matches(choice, root))
        return filter(None, (text_of(element) if value is None else value for element, value in matches))


def text_of(element: Element, separator: str = "") -> str:
    return " ".join(separator.join(map(str, element.itertext())).split())


def empty(element: Element) -> None:
    element.clear(keep_tail=True)  # type: ignore[call-arg]


def detach(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


@cache
def _compiled(choice: str) -> tuple[etree.XPath, str | None, str | None]:
    parts = _PARTS.fullmatch(choice.strip())
    assert parts
    selector, attribute, pattern = parts.groups()
    path = HTMLTranslator().css_to_xpath(selector) if selector else "."
    return etree.XPath(path), attribute, pattern


def _matches(choice: str, root: Element) -> Iterator[tuple[Element, str | None]]:
    find, attribute, pattern = _compiled(choice)
    for element in cast(list[Element], find(root)):
        value = element.get(attribute) if attribute else text_of(element) if pattern else None
        if attribute and value is None:
            continue
        if not pattern:
            yield element, value and value.strip(_SPACES)
        elif match := re.search(pattern, value or ""):
            yield element, match[match.lastindex or 0].strip()
