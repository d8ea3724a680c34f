"""Everything that a release made public still works, and docs/compatibility.md lists it.

The values began as those of 0.1.0. Add to them whatever becomes public, and never change or remove one.
"""

import json
import re
import sys
import tomllib
from dataclasses import fields, replace
from importlib import import_module
from importlib.metadata import distribution
from inspect import Parameter, signature
from operator import attrgetter

import pytest
import typer

from pbp.cli import main
from pbp_adapters import errors, forum
from pbp_engine import dice, kit
from pbp_engine.commands.posting import Posting
from tests.desk.support import Client, world_with_desk
from tests.standins.discourse import DiscourseStandIn
from tests.support import ROOT, pbp
from tests.table.support import Tabletop


def items(text):
    return [" ".join(item.split()) for item in text.split(";")]


def name_of(item):
    return re.match(r"[\w.-]+", item)[0]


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


# Python. `=...` stands for a default that is no literal. A class without brackets is made only by pbp.

MODULES = {
    "pbp_engine.kit": """
        read_until(text, table);
        add_character(scene, name, seat, *, hidden=False); player_for(scene, args);
        Until(edge, name); admit_latecomers(scene); end_effect(scene, character, name);
        is_taking_turn(character);
        value_lines(values);
        Blank(key, label, example="", *, choices=(), several=False);
        SheetForm(blanks=(), *, others="", title="A new character", command="join");
        Amendable(name, kind, apply, *, lasts=None); Args; Aside(text); Block; Character;
        Effect(name, rounds=None, bonuses=...); GM; Misread(*pieces); NoActionLeft(*pieces);
        Option(name, default, *, choices=(), least=0, most=1000000, read=None); Person(seat, call=False);
        Phase(name, who=..., *, gm=False, optional=False, own_action=False, hints=('act TEXT', 'pass'),
              opens=None, closes=None, then=None);
        Piece; PLAYERS; Refused(*pieces); Resource(now, most, refill=None); Result; Scene;
        Slot(name, kind, *, lasts='game', words=False); Strong(text); System(); Table; Title(text);
        Typed(command); Value; Values; Verb(usages, about, play, *, kind='move', gm=False, example='');
        Waiting(*pieces); Words; counted(number, noun, plural=''); echo(typed, most=80); everyone(character);
        grid(header, rows); joined(pieces, between=' · '); listed(pieces, last='and'); nearest(word, known);
        slip_for(word, known);
        npcs(character); open_phase(scene, name); percent(chance); players(character); quote(text);
        run(scene, command); shared(name); show_value(value);
        verb(*usages, kind='move', gm=False, example=''); write(character, values);
        Ballot(voter, marks, entry, at); Choice(name, ballots); Count(choices); Mark(text); Poll; Voting();
        cast_ballot(scene, voter, *marks); close_poll(scene); count_ballots(ballots);
        count_lines(title, count); current_count(table); current_poll(table);
        open_poll(scene, title, *, method=''); post_count(scene); settle_tie(scene, choices);
        Cite(text, entry); inert(text); read_interval(text); show_length(length);
        Prose(place, lines); ProseLine(text, bold=(), depth=0);
        as_posts_stand(ballots); decide_poll(scene); last_votes(ballots); merge_choices(scene, numbers);
        poll_title(table, poll); read_poll_deadline(scene, typed); start_poll_clock(scene, deadline);
        Audience; GMS_ONLY; PUBLIC; REFILLS; SheetValue; clean(text); defuse(text); end_scene(scene, name);
        STANDARD_CARDS; TAROT_CARDS; Clock(name, size, hidden=False); Deck(name, cards); RandomTable;
        start_clock(scene, clock); tick_clock(scene, name, by=1); clock_ticks(table, name);
        draw_cards(scene, name, count=1, *, by=None); draw_to_hand(scene, name, count=1, *, by=None);
        reshuffle_deck(scene, name, *, hands_too=False); cards_left(table, name);
        roll_on_table(scene, name, bonus=0);
        only_for(audience, *pieces); start_scene(scene, name, characters); visible(text);
        Does(text, plural); Fold(text); Outcome(text, success, critical=False); not_full(character);
        Answer; answer_call(scene, roll, *stands_in_for, failures=('fail',));
        begin_effect(scene, character, effect); called_rolls(scene)
    """,
    "pbp_engine.dice": """
        Choice; DIALECTS; Dice; DiceError(problem, suggestion=''); Die; Result; Roll; looks_like_dice(text);
        parse(text, dialect='standard', values=None); parse_one(text, dialect='standard', values=None);
        pick(options, dice); roll(text, dice, dialect='standard', values=None);
        roll_one(text, dice, dialect='standard', values=None); show(result, *, total=True);
        show_choice(choice); show_label(label); shuffle(options, dice); split_options(text)
    """,
    "pbp_engine.dice.odds": """
        Odds; odds(text, dialect='standard', values=None); odds_report(text, dialect='standard', values=None)
    """,
    "pbp_engine.commands.tags": "FORMS; defuse(text); find_tags(text, forms=...)",
    "pbp_engine.systems.house": "BadSystem; HouseSystem(name, text)",
    "pbp_engine.systems.catthulhu": "Catthulhu()",
    "pbp_engine.systems.white_branch": "WhiteBranch()",
    "pbp_adapters.forum": """
        Forum(settings, memory);
        Settings(*, kind, url='', username='', password='', poll=..., request_gap=..., post_gap=...,
                 resend_after=..., max_length=None);
        Traits(*, max_length, max_whisper_length=None, threaded=False, private_messages=False, edits=False,
               erases_deleted=False)
    """,
    "pbp_adapters.posts": """
        Account(id, name); MAX_PAGE_BYTES;
        Page(*, posts, cursor, next=None, previous=None, title='', page_count=None);
        Post(*, id, author, author_id, text, url='', posted_at=None, html='');
        Sent(post_id=None, held=False); Thread(id, url); Topic(thread, title, starter);
        Marked(lines, pastes=()); MarkedLine(text, bold=(), depth=0)
    """,
    "pbp_adapters.document": """
        Block; Bold(text); Code(text); Folded(title, lines); Heading(text); Italic(text); Line;
        Link(text, url); Mention(account); Paragraph(lines); Small(text); Span; Strike(text);
        Table(header, rows)
    """,
    "pbp_adapters.errors": """
        BadSettings; Blocked; FateUnknown; ForumError; LoginRefused; NotAllowed; NotFound; Rejected;
        ThreadLocked; TooFast(message, wait=None); TooLong; Unreachable; Unreadable; Unsupported
    """,
}
# Their arguments are also their fields, so `dataclasses.replace` works on them.
DATACLASSES = {
    "pbp_engine.kit": "Aside Effect Option Person Phase Resource Strong Title Typed Verb",
    "pbp_adapters.forum": "Settings Traits",
    "pbp_adapters.posts": "Account Page Post Sent Thread",
    "pbp_adapters.document": "Bold Code Folded Heading Italic Link Mention Paragraph Small Strike Table",
}
MEMBERS = {
    "Scene": """
        add(*pieces); approved; attend(character); character; is_gm; label; me; note(character, text);
        prose; in_private;
        odds(text); parse(text, by=None); propose(topic, command=''); require_control(character);
        require_gm(what='do that'); result(total, outcome=None); roll(what, about='', *, by=None, total=True);
        say(*pieces); seat; show(blocks); split(kind, character=None); table; use_action();
        whisper(seats, *pieces); draw_secretly(options, count=1); one_line(); post; posted_in; pasted;
        roll_secretly(what, about, *, by)
    """,
    "Args": """
        group(); matching(pattern); phrase(words); respell(keys);
        character(); characters(); choice(*choices); flag(*spellings, last=False); has_character();
        has_number(); key(what=...); misread(*problem); number(default=None, *, least=1, most=999999999);
        number_option(key, default, *, least=0, most=999999999); option(key, *choices); options(key); peek();
        rest(*, label=True); take(*choices); text(what=...); values(); word(what); words()
    """,
    "Table": """
        add(name, seat, *, hidden=False); cast; find(name); gms; in_combat; named(name); party; phase;
        accounts; account_name(seat); enrol(account); seat_of(account); has_private_messages;
        remove(character); round; rules.system; journal.next_entry; tale; waiting; present
    """,
    "Character": """
        bonus_dice(*keys); with_effects(key, value);
        affect(effect); away; bonus(key); effect(name); effects; end_effect(name); gain(key, amount=1);
        get(key); helpers; hidden; name; npc; require(key); resource(key); retire(why='retired'); sealed;
        seat; sheet; shown(*keys); sit_out(why='out of the tale'); spend(key, amount=1); table; take_help();
        text(key); typed; unable; veil(*pieces); audience(key); put(key, value, audience);
        effects_on(*keys); numbers_hidden; has_held_command
    """,
    "Slot": "clear(owner); get(owner); holders(owner); set(owner, value, *, secret=False)",
    "Option": "of(owner)",
    "Amendable": """
        amend(scene, character, result); close(character); get(character); of(character);
        open(scene, character, result)
    """,
    "Verb": "play(scene, args)",
    "System": """
        value_names;
        spellings; damage_types; typed_damage(scene, character, amount, type); rolls_with_all(character);
        roll_together(scene, args, rollers, damage, halves);
        effect_dice; effect_typed(scene, character, effect, args); effect_ended(scene, character, effect);
        initiative_count(scene, character); initiative_dice(character); initiative_each_round;
        after_command(scene); credit;
        initiative_group(character); turn_started(scene, character); turn_ended(scene, character);
        example; health; name; options; title; verbs; without; actions(character);
        change_sheet(scene, character, values); check_counter(verb, character, key); combat_ended(scene);
        combat_started(scene); damage(scene, character, amount); denied(scene, character, topic);
        alarm(table); alarm_rang(scene); message_read(scene, text);
        reads_posts; post_read(scene, post); post_edited(scene, post, before); post_deleted(scene, post);
        derived(character); headline(table); heal(scene, character, amount);
        make_sheet(scene, character, values); own_roll(text); phases(table); rested(scene, length);
        round_ended(scene); round_started(scene); session_ended(scene); session_started(scene);
        sheet(character); sheet_is_open(character); tale_ended(scene); tale_started(scene, args);
        tracker(character); unable(character); definition; extends_shared;
        health_left(character); npc_numbers; touched(character);
        sheet_forms(); suggestions(character);
        beyond_the_book(scene, character, values);
        revealed(scene, entry); uses(character, key); facts(table);
        starts_with; hides_messages; clock_filled(scene, name)
    """,
    "Voting": "count_votes(table, poll, ballots); show_count(table, poll, count); gm_closes",
    "Roll": "dialect; draws; expression; label; roll(dice); target",
    "Result": "dialect; dice; expression; kept; label; natural; success; target; total",
    "Die": "face; kept; sides; value",
    "Choice": "chosen; result",
    "DiceError": "problem; suggestion",
    "Odds": "at_least(); chances; exact; mean; roll; success",
    "Forum": """
        memory; settings; settings_type; traits; account(); activity(threads); check_reply(thread);
        check_whisper(); edit(thread, post_id, text); inbox(known); page(thread, cursor=None);
        reply(thread, text, *, under=None); thread(address); whisper(to, subject, text); write(blocks);
        account_named(name); look_up(address); served_at()
    """,
    "TooFast": "wait",
}
ENTRY_POINTS = {
    "console_scripts": "pbp",
    "pbp.adapters": """
        custom discord discourse invision mybb nodebb phpbb practice reddit smf spirit vbulletin xenforo
        xenforo-api
    """,
    "pbp.systems": """
        catthulhu dnd5e freeform mafia magical-girl mouse-guard quest white-branch witch-quest
    """,
}


def parameters_in(item):
    return signature(eval(f"lambda {item[item.index('(') + 1 : -1]}: None")).parameters


def assert_as_released(owner, item):
    """It exists, and every call that fitted `item` fits it and means the same."""
    found = attrgetter(name_of(item))(owner)
    if "(" not in item:
        return
    released, present = parameters_in(item), signature(found).parameters
    for place, old in enumerate(released.values()):
        if old.kind is Parameter.VAR_POSITIONAL:
            assert list(present.values())[place].kind is old.kind, item
            continue
        assert old.name in present, item
        new = present[old.name]
        assert new.kind in (old.kind, Parameter.POSITIONAL_OR_KEYWORD), item
        assert old.kind is Parameter.KEYWORD_ONLY or list(present).index(old.name) == place, item
        assert old.default is Parameter.empty or new.default is not Parameter.empty, item
        assert old.default in (Parameter.empty, ..., new.default), item
    required = {
        new.name
        for new in present.values()
        if new.default is Parameter.empty and new.kind not in (new.VAR_POSITIONAL, new.VAR_KEYWORD)
    }
    assert required <= set(released), item


def assert_members(kind, instance):
    for item in items(MEMBERS[kind]):
        assert_as_released(instance, item)


@pytest.mark.parametrize("module", MODULES)
def test_python_names(module):
    for item in items(MODULES[module]):
        assert_as_released(import_module(module), item)


@pytest.mark.parametrize("module", DATACLASSES)
def test_dataclass_fields(module):
    released = {name_of(item): item for item in items(MODULES[module])}
    for name in DATACLASSES[module].split():
        present = {field.name for field in fields(getattr(import_module(module), name))}
        assert set(parameters_in(released[name])) <= present, name


def test_what_is_caught_as_what():
    for name in items(MODULES["pbp_adapters.errors"]):
        assert issubclass(getattr(errors, name_of(name)), errors.ForumError)
    assert issubclass(errors.ThreadLocked, errors.NotAllowed)
    assert issubclass(kit.Misread, kit.Refused)
    assert issubclass(kit.NoActionLeft, kit.Refused)
    assert issubclass(dice.DiceError, ValueError)
    assert_members("TooFast", errors.TooFast("Slow down."))
    house = import_module("pbp_engine.systems.house")
    with pytest.raises(house.BadSystem):
        house.HouseSystem("mine.toml", "titel = 1")


def test_members_of_dice():
    result = dice.roll_one("2d6", lambda sides: 3)
    assert_members("Result", result)
    assert_members("Die", result.dice[0])
    assert_members("Roll", dice.parse_one("2d6"))
    assert_members("Choice", dice.pick(["left", "right"], lambda sides: 1))
    assert_members("Odds", import_module("pbp_engine.dice.odds").odds("2d6")[0])
    assert_members("DiceError", dice.DiceError("No dice."))
    assert {"standard", "avrae", "roll20"} <= set(dice.DIALECTS)
    assert {"[roll]", "[dice]", "[[", "!", "/"} <= set(import_module("pbp_engine.commands.tags").FORMS)


def test_members_of_what_a_verb_is_given():
    probed = []

    def probe(scene, args):
        hero = scene.me
        for kind, given in {"Scene": scene, "Args": args, "Table": scene.table, "Character": hero}.items():
            assert isinstance(given, getattr(kit, kind))
            assert_members(kind, given)
        hero["luck"] = 3
        assert ("luck" in hero, hero["luck"], bool(args)) == (True, 3, False)
        del hero["luck"]
        assert ("luck" in hero, hero["luck"]) == (False, 0)
        probed.append(scene.label)

    class Probing(kit.System):
        name = title = "probing"
        verbs = (kit.Verb(("probe",), "Look around.", probe), replace(kit.shared("heal"), gm=False))

    table = Tabletop(Probing())
    table.say("alice", "!join Ash")
    table.say("alice", "!probe # closely")
    assert probed == ["closely"]
    assert_members("System", Probing())
    assert_members("Voting", kit.Voting())
    assert_members("Verb", kit.shared("roll"))
    assert_members("Slot", kit.Slot("probed", int))
    assert_members("Option", kit.Option("probes", 1))
    assert_members("Amendable", kit.Amendable("probe", int, probe))


def test_every_method_that_a_system_may_override_is_called_as_released():
    released = {name_of(item): parameters_in(item) for item in items(MEMBERS["System"]) if "(" in item}
    called = set()

    def overriding(name):
        def method(self, *arguments):
            assert len(arguments) == len(released[name]), name
            called.add(name)
            return getattr(kit.System, name)(self, *arguments)

        return method

    methods = {name: overriding(name) for name in released}
    methods["verbs"] = [kit.Verb(("swim",), "Sink.", lambda scene, args: scene.result(0, "fail"))]
    table = Tabletop(
        type(
            "Watching",
            (kit.System,),
            {"name": "watching", "title": "Watching", "reads_posts": True, **methods},
        )(),
        npc_numbers="hidden",
    )
    table.say("alice", "!join Ash hp=9/9 gold=2\n!set Ash str=1\n!sheet\n!spend gold\n!propose gain gold")
    table.say("gm", "!deny Ash\n!session start\n!tale start The ford\n!damage Ash 2\n!heal Ash 1\n!status")
    table.say("gm", "!secret set Ash role=spy\n!reveal\n!npc Wolf hp=5/5\n!damage Wolf 1")
    table.say("gm", "!effect Ash Wet\n!effect Ash Wet clear\n!initiative\n!combat end")
    table.say("gm", "!clock Alarm 1\n!tick Alarm")
    table.say("gm", "!roll all swim damage=1")
    table.say("alice", "!act wade")
    table.say("gm", "!next\n!ask all 1d6\n!combat start\n!combat end\n!rest long\n!tale end\n!session end")
    post = Posting(seat=1, at=table.now, tags=[], prose=kit.Prose((1, 1), (kit.ProseLine("Aye"),)))
    table.game.play(replace(post, prose_before=kit.Prose((1, 1), ())), table.now)
    table.game.play(replace(post, deleted=True), table.now)
    table.say("alice", "Hello.", private=True)
    table.later("1h")
    table.game.rules.system.alarm = lambda _: None if "alarm_rang" in called else table.now
    table.later("1h")
    table.game.own_view(table.seat("alice"))
    table.game.rules.system.sheet_forms()
    assert called == set(released)


def test_an_adapter_needs_only_the_methods_that_it_needed():
    class Least(forum.Forum):
        traits = forum.Traits(max_length=1000)

    assert Least.__abstractmethods__ <= {"thread", "account", "page", "write", "reply", "check_reply"}
    Least.__abstractmethods__ = frozenset()
    adapter = Least(forum.Settings(kind="least"), {})
    assert_members("Forum", adapter)
    # An adapter overrides these, so even an optional argument more would break it.
    for item in items(MEMBERS["Forum"]):
        if "(" in item:
            assert list(signature(getattr(adapter, name_of(item))).parameters) == list(parameters_in(item))


@pytest.mark.parametrize("group", ENTRY_POINTS)
def test_entry_points(group):
    points = distribution("pbp").entry_points.select(group=group)
    for name in ENTRY_POINTS[group].split():
        assert callable(points[name].load())


# The command line. `--flag=` takes a value, after which stands any default. `…` may be repeated.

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


# Files. Each is given with every key that it may have.

CONFIG_FILE = 'database = "pbp.db"\nkey_file = "pbp.key"\ndesk_url = "https://desk.example"'
GAME = 'forum = "home"\nthread = "keep"\nsystem = "freeform"\ngms = ["Morgan"]'
BOT_OPTIONS = """
also_read = ["talk"]
ooc = ["chat"]
reply_in = "dice"
status_post = true
receipts = "link"
beacon = "none"
beacon_urls = ["https://relay.example"]
"""
OPTIONS = {
    "every game": """
        deadline = "mon,thu 20:00"
        remind = "6h"
        grace = "2h"
        timezone = "Europe/London"
        posts_count = true
        dialect = "avrae"
        tags = ["[roll]", "[dice]", "[[", "!", "/"]
        summary = "phase"
        npc_numbers = "hidden"
        count_every = "12h"
    """,
    "freeform": "open_sheets = true",
    "catthulhu": "scratches = 4",
    "magical-girl": """
        damage = "width"
        support = "width"
        several_turns = 2
        killing_blows = 2
        cripple = 2
        duplicate_drain = 2
        wind = 2
        elusive = 5
        critical = 3
    """,
    "mafia": 'majority = false\ntie = "random"\nprod = "24h"',
    "quest": "open_sheets = true",
    "mouse-guard": "edition = 2",
    "white-branch": 'banned_runes = ["death"]',
    "witch-quest": "witch_spells = { glow = 2 }\ncat_spells = { purr = 1 }",
}
EVERY_FORUM = """
url = "https://forum.example"
username = "dicebot"
password = "secret"
poll = "60s"
request_gap = "1s"
post_gap = "15s"
resend_after = "2m"
max_length = 2000
read_direct_messages = false
hosting = "off"
lobby = ""
admins = ["Robin"]
quota = 5
"""
FORUM_KEYS = {
    "phpbb mybb smf spirit xenforo vbulletin invision custom": """
        cookie = "session=secret"
        user_agent = "Firefox"
        timezone = "Europe/Berlin"
        day_first = true
        profile = "skin.toml"
        selectors = { body = ".text" }
    """,
    "nodebb": 'token = "secret"',
    "discourse": 'api_key = "secret"\nuser_api_key = "secret"',
    "xenforo-api": 'api_key = "secret"\nuser_id = 7',
    "discord": 'token = "secret"',
    "reddit": """
        client_id = "secret"
        client_secret = "secret"
        refresh_token = "secret"
        oauth_url = "https://api.example"
        reddit_url = "https://tokens.example"
    """,
    "practice": 'file = "other.db"',
}
SELECTORS = """
    post id body author author_id time signature hidden quote code ignore title own_address next previous
    position page_numbers section locked clock footer message member guest account_id account_name
    same_author page_number unloaded read_only
"""
TROUBLES = "locked too_fast too_long blocked not_found not_allowed closed rejected"
FORM = """
url = "form"
form = "form"
fields = { a = "b" }
omit = ["preview"]
wait = 1
done = '#p(\\d+)'
held = "held"
"""
LISTING = 'url = "list"\nrow = "li"\nid = "@id"\nlatest = "time"'
WRITING = {
    "bbcode": """
        link = "[url={url}]{text}[/url]"
        header_cell = "[th]{}[/th]"
        cell = "[td]{}[/td]"
        code = "[icode]{}[/icode]"
        code_look = "{}"
        literal = "[nobbc]{}[/nobbc]"
        note = "[size=85]{}[/size]"
        colour = "[color={colour}]{text}[/color]"
    """,
    "markdown": 'link = "[{text}]({url})"\nescaped = "*_"\nless_than = "&lt;"\nstar = "&#42;"\nhtml = true',
    "html": "",
}


def selecting(keys):
    return "\n".join(f'{key} = ".{key}"' for key in keys.split())


PROFILE = f"""
name = "Tavern"
max_length = 8000
merge_minutes = 5
account_cookie = 'user=(\\d+)'
[address]
patterns = ['thread/(?P<id>\\d+)']
path = "thread/{{thread}}"
first_page = "{{path}}"
page = "{{path}}?start={{page}}"
post = "{{path}}#p{{post}}"
by_offset = true
offset = 'start=(\\d+)'
post_patterns = ['post/(?P<id>\\d+)']
find_post = "post/{{post}}"
other = {{ pattern = '(?P<path>old/(?P<id>\\d+))', page = "{{path}}/{{page}}", post = "{{path}}#{{post}}" }}
[selectors]\n{selecting(SELECTORS)}
[trouble]\n{selecting(TROUBLES)}
[reading]
from_markdown = true
smilies = {{ "smile.png" = ":)" }}
replaced = {{ "×" = "x" }}
[activity]\n{LISTING}
[members]
url = "members?name={{name}}"
{selecting("row id name")}
[inbox]\n{LISTING}
{selecting("last_page folder full subject")}
message_url = "message/{{id}}"
conversations = true
selectors = {{ body = ".message" }}
[login]{FORM}[reply]{FORM}[edit]{FORM}[whisper]{FORM}
[writing]
bold = "{{}}"
italic = "{{}}"
strike = ""
heading = "{{}}"
paragraph = "{{}}"
line_break = "\\n"
tables = true
fold = "{{title}}{{body}}"
small = "{{}}"
mention = "{{id}}{{name}}{{slug}}{{text}}"
breaker = "\\u200b"
"""
PAGE = """<html><body><div class="post"><i class="id">1</i><i class="author">Alice</i>
<div class="body">!roll 1d6</div></div></body></html>"""
SCRIPT = """
system = "mine.toml"
gms = ["gm"]
options = { deadline = "48h" }

[[post]]
by = "gm"
text = "!npc Bosun\\n!tale start Mutiny"

[[post]]
by = "alice"
text = "!join Anne\\n!duel nerve Bosun dc=8"
private = false
after = "1h"
faces = [3, 4]
says = ["Steel rings."]
says_not = ["parried"]
whispers = []
[post.expect]
ok = true
total = 8
outcome = "hit"
"turn.round" = 1
"turn.phase" = "plan"
"turn.paused" = false
"turn.waiting" = ["Anne"]
"Anne.gold" = 1
"""
HOUSE_FILE = """
title = "Pirates"
example = "join Anne"
health = "grit"
values = { nerve = { start = 1, least = -1, most = 3 }, cutlass = "1d6", gold = 0, ship = "" }
derived = { guard = "7 + @nerve" }
resources = { grit = { most = "10 + @nerve", start = 9, refill = "long" }, rum = 2 }
phases = { plan = "players", brawl = "everyone", guards = "npcs", story = "gm" }

[moves.duel]
about = "Cross blades."
action = false
gm = false
phases = ["plan"]
choose = ["nerve", "gold"]
numbers = { dc = 12 }
cost = { rum = 1 }
roll = "2d6 + @chosen"
roll_under = false
assist = 1
text = "Steel rings."
target.damage = "@total - @target.guard"

[moves.duel.self]
damage = 1
heal = 1
gain.gold = 1
lose.rum = 1
set.nerve = 2
effect = { name = "Merry", rounds = 2, nerve = 1 }

[moves.duel.outcomes]
hit = { at_least = "@dc", at_most = 20, natural = [7, 12], text = "A hit.", self.heal = 1, target.damage = 1 }
parried = {}
"""


def config(forums="", game=GAME, options="", top=CONFIG_FILE):
    home = '[forums.home]\nkind = "practice"\nrequest_gap = "0s"'
    return f"{top}\n{home}\n{forums}\n[games.keep]\n{game}\n[games.keep.options]\n{options}"


@pytest.fixture
def accepts(run, monkeypatch):
    """Only the practice forum has a game, so `pbp check` reads the others' keys and makes no request."""
    monkeypatch.setenv("PBP_SECRET", "session=secret")
    monkeypatch.setenv("PBP_DATABASE", "pbp.db")

    def accepts(text, **files):
        status, output = run("check", config=text, **files)
        assert status == 0, output

    return accepts


def test_config_keys(accepts):
    accepts(config(options=BOT_OPTIONS + OPTIONS["every game"]))
    accepts(config(game=GAME + BOT_OPTIONS, top='database_env = "PBP_DATABASE"'))


@pytest.mark.parametrize("system", [name for name in OPTIONS if name != "every game"])
def test_options(accepts, system):
    accepts(config(game=GAME.replace("freeform", system), options=OPTIONS[system] + OPTIONS["every game"]))


@pytest.mark.parametrize("kind", ENTRY_POINTS["pbp.adapters"].split())
def test_forum_keys(accepts, run, kind):
    [own] = [keys for kinds, keys in FORUM_KEYS.items() if kind in kinds.split()]
    table = f'[forums.other]\nkind = "{kind}"{EVERY_FORUM}{own}'
    accepts(config(table), skin=PROFILE)
    accepts(config(re.sub(r' = ".*secret"', '_env = "PBP_SECRET"', table)))
    assert run("check", config=config(f"{table}\nunknown = 1"))[0] == 2


@pytest.mark.parametrize("markup", WRITING)
def test_profile_keys(accepts, run, markup):
    table = f'[forums.other]\nkind = "custom"{EVERY_FORUM}profile = "skin.toml"'
    profile = f'{PROFILE}markup = "{markup}"\n{WRITING[markup]}'
    accepts(config(table), skin=profile)
    assert run("check", skin=f"unknown = 1\n{profile}")[0] == 2


def test_script_and_house_file_keys(run):
    status, output = run("play", "game.toml", game=SCRIPT, mine=HOUSE_FILE)
    assert status == 0, output


# What players type: each verb, and then the fixed words that may follow it.

VERBS = {
    "every game": """
        join; npc hidden; set; remove; sheet; propose; approve; deny; roll all; odds; ask all clear; pick;
        shuffle; table clear; as; act; pass; queue clear; order clear; macro clear; assist always clear;
        spend; gain; give; damage; heal; effect rounds clear; away; back; leave; timezone; seat;
        gm add remove; status; help; session start end; tale start free end; rest short long;
        combat start end; scene start end move with to; initiative together;
        next; deadline; pause; resume; retract; undo; secret; reveal all;
        poll close; vote; unvote; tally; config; thread add move remove ooc; game end; login;
        clock hidden shown clear; tick; deck standard tarot clear; draw; hand; play; reshuffle all
    """,
    "2d6": """
        risk grit wits charm grace; fight; study; patch; rally; improve grit wits charm grace
    """,
    "catthulhu": """
        roll adv dis treat-if fail partial lucky; odds adv dis; treat for block heal fact; lucky; nap; pets;
        scratch; cure
    """,
    "d100": """
        test; strike; treat; steady; practise brawl notice sneak lore talk medicine
    """,
    "d20": """
        attack; check str dex con mind dc; save str dex con mind dc; blast; mend; guard; breathe
    """,
    "magical-girl": """
        fate; attack str vit mag agi pocket cripple focused d8 prefer keep width height improvised;
        defend pocket clear; wait; empower; buff; debuff; barrage; killing-blow triple mana; duplicate;
        third-eye; regenerate double; ensnare; escape str mag; dismiss; shield; mend; stop-time; sneak;
        odds attack barrage killing-blow triple mana; ambush
    """,
    "mouse-guard": """
        test ob vs; fate; reroll; tiebreak health will; concede; recover; boost; donate; script;
        maneuver impede position both disarm; ready gear clear; vote mvp workhorse roleplay;
        odds ob vs recover; condition clear; twist; deplete; conflict start vs end; award fate persona
    """,
    "quest": "poll open plan block line ranked close; merge into",
    "white-branch": """
        roll with vs; attack unarmed with; use; odds with vs attack unarmed;
        ability cooldown cost attribute bonus dodge rounds does passive discard fewer clear; train;
        oath break change mend; rune; ritual; plan; level; teach; revive
    """,
    "witch-quest": """
        create witch cat partner gender male female color; skills; challenge help;
        cast difficulty belief help; spell cost; sleep; fight tail cover all none; cover;
        grow attribute skill power hp; buy; search reborn new;
        odds challenge help cast difficulty belief fight tail search reborn new; day moon; soak; wash; party
    """,
    "blades": """
        action; resist; aid; fortune; indulge; suffer; recover; odds
    """,
    "cthulhu": """
        check; push; luck; sanity; bout; improve; odds
    """,
    "dnd5e": """
        attack; check; save; deathsave; rage; secondwind; surge; weapon; dodge; dash; disengage; stand;
        bonus; stabilise; hitdie; roll; odds; damage; effect; xp; level; monster; import; multiattack; use;
        recharge; cast; dismiss; react; spell; remove
    """,
    "fate": """
        overcome; attack; defend; create; aspect; drop; invoke; reroll; compel; absorb; consequence; odds
    """,
    "ironsworn": """
        action; face; secure; gather; swear; burn; momentum; vow; progress; fulfill; recommit; forsake;
        harm; stress; oracle; odds
    """,
    "mafia": """
        join; vote; unvote; kill; protect; inspect; block; track; watch; players; alias; deal; role; reveal;
        tale; eliminate; revive; seat; remove
    """,
    "pathfinder2": """
        check; save; basic; strike; demoralize; treat; hero; step; stride; shield; frighten; odds
    """,
    "savage": """
        trait; attack; unshake; benny; rally; hurt; soak; odds
    """,
    "storyteller": """
        pool; willpower; rouse; mend; feed; frenzy; remorse; odds
    """,
}
WITHOUT = {
    **dict.fromkeys(("blades", "fate", "ironsworn", "savage"), "damage heal"),
    "mafia": """
        npc set propose approve deny ask act pass retract queue order spend gain give damage heal assist
        effect away back leave session rest combat initiative scene deck draw hand play reshuffle
    """,
    "magical-girl": "initiative",
    "mouse-guard": "damage heal combat initiative",
    "witch-quest": "initiative",
}


@pytest.mark.parametrize("system", ["freeform", *list(VERBS)[1:]])
def test_verbs(run, system):
    verbs = {name_of(item): item for item in items(VERBS["every game"]) + items(VERBS.get(system, "help"))}
    for name in WITHOUT.get(system, "").split():
        del verbs[name]
    steps = "".join(f'[[post]]\nby = "gm"\ntext = "!help {name}"\n' for name in verbs)
    _, output = run("play", "game.toml", "--json", game=f'system = "{system}"\ngms = ["gm"]\n{steps}')
    for words, step in zip(verbs.values(), map(json.loads, output.splitlines()), strict=True):
        assert step["facts"]["ok"], words
        assert set(words.split()) <= set(re.findall(r"[\w-]+", " ".join(step["public"]))), words


def pinned_rows():
    """What each row of the page's tables must list."""
    profile, house = tomllib.loads(PROFILE), tomllib.loads(HOUSE_FILE)
    script, move = tomllib.loads(SCRIPT), house["moves"]["duel"]
    names = {owner: map(name_of, items(text)) for owner, text in (MODULES | MEMBERS).items()}
    words = ENTRY_POINTS | CHOICES | JSON_KEYS | {"Metrics": METRICS}
    keys = {
        "Top of the config": CONFIG_FILE + '\ndatabase_env = ""',
        "Every forum": 'kind = ""' + EVERY_FORUM,
        **FORUM_KEYS,
        "A game": GAME + "\noptions = {}",
        "Options of the bot": BOT_OPTIONS,
        **{f"Options of {system}": text for system, text in OPTIONS.items()},
    }
    return {
        **names,
        **{label: text.split() for label, text in words.items()},
        **{label: tomllib.loads(text) for label, text in keys.items()},
        **{f"pbp {name}": re.sub(r"=\S*", "", text).split() for name, text in COMMANDS.items()},
        **{f"Verbs of {system}": map(name_of, items(text)) for system, text in VERBS.items()},
        "Routes": items(ROUTES),
        "Top of a profile": profile,
        **{table: profile[table] for table in ("address", "selectors", "trouble", "reading", "activity")},
        "members": profile["members"],
        "inbox": profile["inbox"],
        "login reply edit whisper": profile["login"],
        "writing": [
            "markup",
            *profile["writing"],
            *tomllib.loads(WRITING["bbcode"]),
            "escaped",
            "less_than",
            "star",
        ],
        "Top of a script": script,
        "A post": script["post"][1],
        "Facts": [fact.replace("Anne.gold", "NAME.key") for fact in script["post"][1]["expect"]],
        "Top of a house file": house,
        "A value": house["values"]["nerve"],
        "A resource": house["resources"]["grit"],
        "A move": move,
        "An outcome": move["outcomes"]["hit"],
        "self target": move["self"],
        "An effect": ["name", "rounds"],
    }


def test_the_page_lists_what_is_pinned():
    page = (ROOT / "docs/compatibility.md").read_text(encoding="utf-8")
    listed = {
        re.sub(r"\(.*?\)|[][`,]", "", label): set(re.findall(r"`([^`]+)`", names))
        for label, names in re.findall(r"(?m)^\| (.+?) \| (`.+) \|$", page)
    }
    assert listed == {label: set(names) for label, names in pinned_rows().items()}
