"""Python names.

`=...` stands for a default that is no literal. A class without brackets is made only by pbp.
"""

from dataclasses import fields, replace
from importlib import import_module
from importlib.metadata import distribution
from inspect import Parameter, signature
from operator import attrgetter

import pytest

from pbp_adapters import errors, forum
from pbp_engine import dice, kit
from pbp_engine.commands.posting import Posting
from tests.releases.public.support import items, name_of
from tests.table.support import Tabletop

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
