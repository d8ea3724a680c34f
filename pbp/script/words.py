"""A script's post as a forum would hand it over: its author's own words."""

import re

from pbp_adapters.markup.bbcode import BBCode

# Markdown's quotes and code become BBCode's. The rest of it stays, as a script's stars are arithmetic.
_MARKDOWN_BLOCK = re.compile(r"^ *(```|~~~).*?(?:^ *\1[`~]*|\Z)|^ *>(?!!)[^\n]*", re.MULTILINE | re.DOTALL)
_MARKDOWN_CODE = re.compile(r"(?<!`)(`++)[^`\n]++\1")
# The inside of [[table Loot]] is no BBCode.
_DOUBLE_BRACKET = re.compile(r"\[\[(?=\w[^\[\]]*+\]\])")


def own_words(text: str) -> str:
    text = _MARKDOWN_BLOCK.sub("[code][/code]", _MARKDOWN_CODE.sub("[icode][/icode]", text))
    return BBCode().read(_DOUBLE_BRACKET.sub("[[ ", text))
