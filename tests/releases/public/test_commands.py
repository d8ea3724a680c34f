"""The command line and the desk's routes.

`--flag=` takes a value, after which stands any default. `…` may be repeated.
"""

import json
import re

import pytest
import typer

from tests.desk.support import Client, world_with_desk
from tests.releases.public.support import items
from tests.releases.public.test_files import PAGE, PROFILE
from tests.standins.discourse import DiscourseStandIn
from tests.support import pbp

CONFIG = "--config=config.toml"
DESK = "--host=127.0.0.1 --port=8000 --url="
COMMANDS = {
    "archive": f"ADDRESS --out= -o= --gap= --kind= {CONFIG}",
    "backup": f"[FILE] {CONFIG}",
    "check": CONFIG,
    "demo": "[SYSTEM] --serve --port=",
    "export": f"GAME --format=jsonl {CONFIG}",
    "forget": f"GAME --player= --post= {CONFIG}",
    "init": f"""
        [ADDRESS] --kind= --url= --username= --password= --token= --api-key= --client-id= --client-secret=
        --set=… --gm=… --game= --system= --deadline= --timezone= {CONFIG}
    """,
    "log": f"""
        GAME --player= --character= --tale= --round= --kind= --since= --until= --flag= --last= --json {CONFIG}
    """,
    "odds": "EXPRESSION… --dialect=standard --json",
    "outbox": f"GAME --drop= {CONFIG}",
    "play": "SCRIPT --json",
    "restart": f"GAME {CONFIG}",
    "resume": f"GAME {CONFIG}",
    "restore": f"FILE {CONFIG}",
    "roll": "EXPRESSION… --dialect=standard --faces= --json",
    "run": f"--once --serve {DESK} --log-format=text {CONFIG}",
    "scan": "SOURCE --kind= --profile= --json",
    "serve": f"{DESK} --link= {CONFIG}",
    "start": f"--port= --no-browser --set=… {CONFIG}",
    "import": "FILE",
    "systems": "[SYSTEM] --copy=",
    "tally": "SOURCES… --from= --to= --by= --players= --author= --kind= --json",
    "verify": "[SOURCE…] --kind= --thread=… --json --page",
}
CHOICES = {
    "export --format": "jsonl csv html markdown md",
    "log --flag": "edited deleted added undone secret late repeated unshown",
    "run --log-format": "text json",
}
JSON_KEYS = {
    "A line of an archive": "id url author author_id posted_at saved_at text html thread title page",
    "The header of an export": "format table public_key entries head",
    "roll --json": "expression dialect total label target success natural dice text rolls",
    "odds --json": "expression exact min max mean target success chances rolls",
    "play --json": "public private facts",
    "scan --json": "kind next posts",
    "log --json": "seq kind at player character tale flags notes url command said privately edit",
    "verify --json": "ok table public_key head trusted entries rolls hidden faults unchecked notes unlisted",
}
ROUTES = """
    GET /play/NAME; GET /calendar/TOKEN.ics; GET /admin; GET /npc/NAME; GET /setup/NAME; GET /house/NAME;
    GET /; GET /game/NAME; POST /game/NAME; GET /log/NAME; GET /dice/NAME; GET /export/FORMAT/NAME;
    GET /players/KEY/NAME; GET /practice/NAME; POST /practice/NAME; GET /verifier; GET /health; GET /metrics;
    GET /sign-in; POST /sign-in; POST /sign-out; GET /chronicle/KEY/NAME
"""
METRICS = (
    "pbp_games pbp_entries_total pbp_unattended_forums pbp_troubles pbp_unplayed pbp_undelivered_replies"
)


@pytest.fixture
def commands(run, monkeypatch):
    """The commands as `pbp` hands them to Typer."""
    apps = []
    with monkeypatch.context() as patch:
        patch.setattr(typer.Typer, "__call__", lambda app, *_, **__: apps.append(app))
        run("--help")
    return typer.main.get_command(apps[0]).commands


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with world_with_desk(tmp_path_factory.mktemp("desk")) as world:
        yield world


@pytest.mark.parametrize("name", COMMANDS)
def test_commands(commands, name):
    words, parameters = COMMANDS[name].split(), commands[name].params
    flags = {flag: parameter for parameter in parameters for flag in parameter.opts if flag[0] == "-"}
    arguments = [parameter for parameter in parameters if parameter not in flags.values()]
    needed = []
    for word in words:
        if word[0] == "-":
            flag, takes_value, default = word.partition("=")
            assert flags[flag].is_flag == (not takes_value), word
            assert default in ("", "…" if flags[flag].multiple else str(flags[flag].default)), word
        else:
            argument = arguments.pop(0)
            assert "…" not in word or argument.nargs == -1, word
            needed += [argument] * (word[0] != "[")
    assert [parameter for parameter in parameters if parameter.required and parameter not in needed] == []


def test_choices(world, run, commands):
    for command, flag in (("export", "--format"), ("log", "--flag")):
        for choice in CHOICES[f"{command} {flag}"].split():
            status, output = run(command, "keep", flag, choice, "--config", str(world.config))
            assert status == 0, output
    for choice in CHOICES["run --log-format"].split():
        assert choice in commands["run"].make_context("run", ["--log-format", choice]).params.values()


def test_json(world, run, tmp_path):
    def printed(*arguments, **files):
        return json.loads(run(*arguments, "--json", **files)[1])

    config = ("--config", str(world.config))
    (tmp_path / "keep.jsonl").write_text(run("export", "keep", *config)[1], encoding="utf-8")
    (tmp_path / "page.html").write_text(PAGE, encoding="utf-8")
    (tmp_path / "skin.toml").write_text(PROFILE, encoding="utf-8")
    # A scan switches off the garbage collector, so it gets a process of its own.
    scan = pbp("scan", "page.html", "--kind", "phpbb", "--profile", "skin.toml", "--json", cwd=tmp_path)
    with DiscourseStandIn() as site:
        run("archive", site.start_thread().url, "--kind", "discourse", "--gap", "0", "--out", "saved")

    def first_line(name):
        return json.loads((tmp_path / name).read_text(encoding="utf-8").splitlines()[0])

    found = {
        "A line of an archive": first_line("saved.jsonl"),
        "The header of an export": first_line("keep.jsonl"),
        "roll --json": printed("roll", "2d6"),
        "odds --json": printed("odds", "2d6"),
        "play --json": printed(
            "play", "game.toml", game='[[post]]\nby = "a"\ntext = "!help"\nprivate = true'
        ),
        "scan --json": json.loads(scan.stdout),
        "log --json": printed("log", "keep", *config)[-1],
        "verify --json": printed("verify", "keep.jsonl"),
    }
    for command, keys in JSON_KEYS.items():
        assert set(keys.split()) <= set(found[command]), command
    assert {"sides", "face", "value", "kept"} <= set(found["roll --json"]["dice"][0])
    assert {"to", "text"} <= set(found["play --json"]["private"][0])
    assert {"id", "author", "author_id", "text", "tags"} <= set(found["scan --json"]["posts"][0])
    assert printed("roll", "pick", "left,", "right")["chosen"]


def test_routes(world):
    client = Client(world.address, world.links["Morgan"])
    [key] = set(re.findall(r"/players/([^/]+)/keep", client.get("/game/keep").text))
    [token] = re.findall(r"/calendar/(\w+)", client.press("/play/keep", "Get a calendar address").text)[:1]
    missing = (404, 405)
    assert client.get("/nothing").status_code in missing
    assert client.post("/log/keep").status_code in missing
    for method, route in map(str.split, items(ROUTES)):
        its_key = world.entries()[0]["digest"][:24] if "chronicle" in route else key
        path = route.replace("NAME", "keep").replace("FORMAT", "csv").replace("KEY", its_key)
        path = path.replace("TOKEN", token)
        asker = Client(world.address) if route == "/admin" else client  # Morgan is no admin
        answer = asker.get(path) if method == "GET" else asker.post(path)
        assert answer.status_code not in (*missing, 500), (method, route)
    assert "status" in client.get("/health").json()
    assert set(METRICS.split()) <= set(re.findall(r"# TYPE (\w+)", client.get("/metrics").text))
