"""A system from a package of its own."""

import shutil
import subprocess
import sys

from tests.support import ROOT, pbp

EXAMPLE = ROOT / "examples/plugin"


def test_the_example_is_found_once_it_is_installed(tmp_path):
    source, site = shutil.copytree(EXAMPLE, tmp_path / "source"), tmp_path / "site"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", site, source], check=True
    )

    without = pbp("play", EXAMPLE / "game.toml")
    assert without.returncode == 2 and "no system 'tower'" in without.stderr
    played = pbp("play", EXAMPLE / "game.toml", env={"PYTHONPATH": str(site)})
    assert played.returncode == 0, played.stderr
    assert "the tower falls, and Ash is lost" in played.stdout

    (site / "pbp_tower.py").write_text("import something_absent")
    broken = pbp("play", EXAMPLE / "game.toml", env={"PYTHONPATH": str(site)})
    assert broken.returncode == 2 and "could not be loaded (ModuleNotFoundError" in broken.stderr
    listed = pbp("systems", env={"PYTHONPATH": str(site)})
    assert "could not be loaded" in listed.stdout and "white-branch" in listed.stdout
