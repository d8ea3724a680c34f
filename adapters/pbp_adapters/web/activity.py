"""Watching many threads through one list of those that were posted in lately."""

import json
import secrets
from collections.abc import Sequence

from pbp_adapters.forum import Memory


def tokens_for(sections: dict[str, str], rows: Sequence[tuple[str, str]], memory: Memory) -> dict[str, str]:
    """Tokens for those threads that the list would show if they got a post. `sections` is by thread.

    Those are the threads that it has shown, and their neighbours: a forum may leave whole sections out.
    """
    before = json.loads(memory.get("activity", '{"rows": [], "tokens": {}, "era": "", "sections": []}'))
    tokens: dict[str, str] = before["tokens"]
    era = before["era"]
    # If even the oldest row is news, more may have dropped off the end, so any other thread may have news.
    if list(rows[-1]) not in before["rows"]:
        era, tokens = secrets.token_hex(4), dict.fromkeys(tokens, "")
    tokens |= {thread: latest for thread, latest in reversed(rows) if thread in sections}
    covered = sorted({*before["sections"], *filter(None, map(sections.get, tokens))})
    memory["activity"] = json.dumps({"rows": rows, "tokens": tokens, "era": era, "sections": covered})
    return {
        thread: tokens.get(thread) or f"since {era}"
        for thread, section in sections.items()
        if thread in tokens or section in covered
    }
