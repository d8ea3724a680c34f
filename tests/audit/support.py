"""The commands, run in this process: starting Python for each would take most of the tests' time."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

from pbp.audit.export import FORMATS
from pbp.cli import main


def call(world, *arguments, code=0):
    """Returns what it printed, or its complaint if it is expected to fail."""
    out, complaint, status = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO(), 0
    command = ["pbp", *map(str, arguments), "--config", str(world.config)]
    with patch.object(sys, "argv", command), redirect_stdout(out), redirect_stderr(complaint):
        try:
            main()
        except SystemExit as end:
            status = end.code
    assert status == code, complaint.getvalue()
    out.seek(0)
    return complaint.getvalue() if code else out.read()


def logged(world, *filters):
    return json.loads(call(world, "log", "keep", "--json", *filters))


def exports(world):
    return {name: call(world, "export", "keep", "--format", name) for name in FORMATS}


def play(world, *posts):
    """Each post is `Author: text`. Returns their ids."""
    ids = [world.post(*post.split(": ", 1)) for post in posts]
    world.run()
    return ids
