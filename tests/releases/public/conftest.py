import sys

import pytest

from pbp.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs `pbp` in this process, in a folder with the given files. Gives its exit status and its output."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.toml").write_text(text, encoding="utf-8")
        monkeypatch.setattr(sys, "argv", ["pbp", *arguments])
        try:
            main()
            status = 0
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr())

    return run
