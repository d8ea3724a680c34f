"""What players type: each verb, and then the fixed words that may follow it."""

import json
import re

import pytest

from tests.releases.public.support import items, name_of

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
