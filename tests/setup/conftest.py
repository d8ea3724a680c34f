import io
import sys
from dataclasses import dataclass

import pytest

from pbp.cli import main
from tests.setup.phpbb import PhpBBStandIn


@dataclass
class Done:
    code: int
    out: str
    err: str

    def lines(self, sign):
        return [line for line in self.out.splitlines() if line.startswith(sign)]


@pytest.fixture
def pauses(monkeypatch):
    """Each pause is noted instead of made."""
    made = []
    monkeypatch.setattr("time.sleep", made.append)
    return made


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, pauses):
    """The command in an empty folder, in this process since each new one would take a second."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PBP_DEBUG", "")

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["pbp", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as leaving:
            sys.exit(main() or 0)  # a quick command just returns
        done = Done(leaving.value.code, *capsys.readouterr())
        assert "A fault in pbp itself" not in done.err, done.err
        return done

    return run


@pytest.fixture
def site():
    with PhpBBStandIn() as site:
        yield site


@pytest.fixture
def thread(site):
    return site.start_thread("Morgan", "[IC] The Sunken Keep", "The gate is shut.")
