"""Helpers for every test."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the sample material in ../shared is absent")


def pbp(*arguments, cwd=None, env=None, stdin=""):
    """Run the command as a user would."""
    done = subprocess.run(
        [sys.executable, "-m", "pbp", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        input=stdin,
        cwd=cwd,
        env={**os.environ, "PBP_DEBUG": "1", "COLUMNS": "200", **(env or {})},
        timeout=240,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done
