"""A profile's way to point at a value on a page: `SELECTOR @ATTRIBUTE =~ PATTERN`, each part optional."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import soupsieve
from bs4 import Tag

_PARTS = re.compile(r"(.*?)\s*(?:(?<!\S)@([\w-]+))?\s*(?:=~ (.*))?", re.DOTALL)


@dataclass(frozen=True)
class Pick:
    """Alternatives, of which the first to find anything counts."""

    choices: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.choices)

    def check(self) -> None:
        """Raise `ValueError` for a choice that cannot be understood."""
        for choice in self.choices:
            selector, _, pattern = _parts(choice)
            try:
                soupsieve.compile(selector or "*")
                re.compile(pattern)
            except (soupsieve.SelectorSyntaxError, NotImplementedError, re.error) as error:
                raise ValueError(f"“{choice}”: {str(error).splitlines()[0]}") from None

    def elements(self, root: Tag) -> list[Tag]:
        for choice in self.choices:
            if found := [element for element, _ in _matches(choice, root)]:
                return found
        return []

    def element(self, root: Tag) -> Tag | None:
        return next((element for choice in self.choices for element, _ in _matches(choice, root)), None)

    def value(self, root: Tag) -> str:
        return next((value for choice in self.choices for value in _values(choice, root)), "")

    def values(self, root: Tag) -> list[str]:
        """All that every choice finds."""
        return [value for choice in self.choices for value in _values(choice, root)]


def _parts(choice: str) -> tuple[str, str, str]:
    parts = _PARTS.fullmatch(choice.strip())
    assert parts
    return parts[1], parts[2] or "", parts[3] or ""


def _values(choice: str, root: Tag) -> Iterator[str]:
    found = (_text(element) if value is None else value for element, value in _matches(choice, root))
    return filter(None, found)


def _matches(choice: str, root: Tag) -> Iterator[tuple[Tag, str | None]]:
    selector, attribute, pattern = _parts(choice)
    for element in soupsieve.iselect(selector, root) if selector else (root,):
        if not (attribute or pattern):
            yield element, None
        elif not attribute or element.has_attr(attribute):
            value = " ".join(element.get_attribute_list(attribute)) if attribute else _text(element)
            if match := re.search(pattern or "(?s).*", value):
                yield element, match[match.lastindex or 0].strip()


def _text(element: Tag) -> str:
    return " ".join(element.get_text().split())
