"""A script's post as a forum would hand it over: its author's own words."""

import re

from pbp_adapters.markup.bbcode import BBCode

# Markdown's quotes and code become BBCode's. The rest of it stays, as a script's stars are arithmetic.
_MARKDOWN_BLOCK = re.compile(r"^ *(```|~~~).*?(?:^ *\1[`~]*|\Z)|^ *>(?!!)[^\n]*", re.MULTILINE | re.DOTALL)
_MARKDOWN_CODE = re.compile(r"(?<!`)(`++)[^`\n]++\1")


def own_words(text: str) -> str:
    text = _MARKDOWN_BLOCK.sub("[code][/code]", _MARKDOWN_CODE.sub("[icode][/icode]", text))
    return BBCode().read(text)
