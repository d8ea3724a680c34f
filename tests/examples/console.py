"""A page's `console` block is what a terminal shows. In it, … can stand for one word that varies."""

import re
import shlex
from pathlib import Path

from tests.test_manual import blocks


def check_console(run, text):
    [session] = blocks(text, "console")
    assert session.startswith("$ ")
    for step in re.split(r"(?m)^\$ ", session)[1:]:
        line, _, shown = step.partition("\n")
        command, _, file = line.partition(" > ")
        program, *arguments = shlex.split(command)
        done = run(*arguments)
        assert (program, done.code) == ("pbp", 0), done
        if file:
            Path(file).write_text(done.out, encoding="utf-8")
        printed = "" if file else done.out
        assert re.fullmatch(re.escape(shown).replace("…", r"(…|\w+)"), printed), printed
