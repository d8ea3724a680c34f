"""The verbs for decks and hands, and their lines in the summary."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pbp_engine import dice
from pbp_engine.commands.command import Command
from pbp_engine.commands.posting import Tag
from pbp_engine.core import Args, Character, Feature, Scene, Table, verb
from pbp_engine.features.cards import STANDARD_CARDS, cards_called
from pbp_engine.features.catalogue import ends_of, name_and_number
from pbp_engine.features.piles import (
    DECKS,
    Deck,
    Held,
    cards_in,
    cards_left,
    cards_out,
    draw_cards,
    draw_to_hand,
    hand_of,
    holder_of,
    put_out,
    reshuffle_deck,
    show_cards,
)
from pbp_engine.features.table_rows import is_a_list, plain_rows
from pbp_engine.flow.summary import is_new_round
from pbp_engine.values.report import Person, Strong, Typed
from pbp_engine.values.wording import (
    Block,
    Misread,
    Piece,
    Refused,
    as_typed,
    counted,
    joined,
    quote,
)

MOST_AT_ONCE = 20
_CARDS = re.compile(r"(?:(?:an?|one) )?card(?:s)?(?: from |$)", re.IGNORECASE)
_MORE_OF_A_NAME = re.compile(
    r"([^,]+?) ((?:standard|tarot)(?:$|,| ?\+| [x×]| with | and ).*|clear)", re.IGNORECASE
)


def _has_decks(table: Table, seat: int, command: Command) -> bool:
    return bool(DECKS.known_to(table, seat))


def _could_be_a_card(table: Table, seat: int, command: Command) -> bool:
    """Anything is, for one who holds cards: otherwise silence would tell what is not among them."""
    for each in DECKS.all(table):
        holders = [holder_of(table, held) for held in cards_out(table, each)[1]]
        if any(holder and holder.seat == seat for holder in holders):
            return True
    return any(cards_called(command.arguments, each.cards) for each in DECKS.known_to(table, seat))


def _claims(table: Table, seat: int, tag: Tag) -> bool:
    is_pasted = tag.parsed.verb == "deck" and seat in table.gms and is_a_list(tag.pasted)
    return is_pasted or DECKS.claims(table, seat, tag)


@verb(
    "deck NAME standard|tarot|clear",
    "deck NAME A, B, C",
    "deck",
    example="deck Fate standard",
    in_use=DECKS.is_meant_or_made,
)
def deck(scene: Scene, args: Args) -> None:
    """Show the decks. A GM makes one from a pack, from cards of their own, or both: standard, Joker x2.
    The cards may also be pasted under it, one to a line. Making a deck again takes back every hand.
    """
    if not args:
        lines = [_standing(scene.table, each) for each in DECKS.seen_in(scene)]
        scene.show(lines or [("There are no decks.",)])
        return
    name, text = _name_and_cards(args)
    if text.casefold() == "clear":
        made = DECKS.named(scene, name)
        DECKS.remove(scene, made)
    elif not text and (not scene.is_gm or (DECKS.get(scene.table, name) and not is_a_list(scene.pasted))):
        scene.say(_standing(scene.table, DECKS.named(scene, name)))
        return
    else:
        scene.require_gm("make a deck")
        DECKS.check_name(args, name)
        items = dice.split_options(text) if "," in text else plain_rows(text or scene.pasted)
        made = Deck.read(name, items)
        has = " is made anew, with" if DECKS.get(scene.table, name) else " has"
        DECKS.put(scene.table, made)
        scene.say(
            "The deck ",
            Strong(name),
            f"{has} {len(made.cards)} cards",
            ends_of(made.cards) if items[1:] else "",
        )
        scene.add(". To draw one, type ", Typed(f"draw {as_typed(name)}"), ".")
    put_out(scene.table, made, face_up=(), face_down=())


def _name_and_cards(args: Args) -> tuple[str, str]:
    """A name of several words needs quotes only before cards of one's own."""
    first, rest = args.word("a name").removesuffix(":"), args.rest(label=False)
    if rest.casefold() == "clear" or len(cards_in(rest.partition(",")[0])) >= len(STANDARD_CARDS):
        return first, rest
    if more := _MORE_OF_A_NAME.fullmatch(rest):
        return f"{first} {more[1]}".removesuffix(":"), more[2]
    return (first, rest) if "," in rest or cards_in(rest)[1:] else (f"{first} {rest}".strip(" :"), "")


@verb("draw DECK [N]", example="draw Fate 2", in_use=DECKS.is_meant)
def draw(scene: Scene, args: Args) -> None:
    """Draw cards face up. In a private message, or after secret, they go to your hand."""
    name, count = name_and_number(args)
    if not DECKS.get(scene.table, name) and (filler := _CARDS.match(name)):
        name = name[filler.end() :]
    found, count = DECKS.named(scene, name), 1 if count is None else count
    if not 1 <= count <= MOST_AT_ONCE:
        raise Misread(f"You can draw 1 to {MOST_AT_ONCE} cards at a time.")
    if scene.is_public:
        draw_cards(scene, found.name, count, by=scene.character)
    else:
        # The draw is a secret of its own, so `secret draw` need not be a second.
        scene.draft.announced = False
        draw_to_hand(scene, found.name, count, by=_drawer(scene))


@verb("hand [NAME]", kind="question", in_use=_has_decks)
def hand(scene: Scene, args: Args) -> None:
    """Show your cards, in private. A GM may name anyone."""
    if args:
        scene.require_control(whose := args.character())
        scene.act_as(whose)
    who = scene.character or scene.speaker
    cards = [held.card for _, held in _hand(scene)]
    if cards and scene.is_public:
        scene.say(who, f" holds {counted(len(cards), 'card')}, {scene.table.where_secrets_go}.")
        scene.whisper([scene.seat or 0], who, " holds ", show_cards(cards), ".")
    else:
        scene.say(who, " holds ", show_cards(cards) or "no cards", ".")


@verb("play CARD", example="play Queen of Hearts", in_use=_could_be_a_card)
def play(scene: Scene, args: Args) -> None:
    """Play a card from your hand. In private, it is put down unseen."""
    typed = args.name("a card")
    held = _hand(scene)
    fitting = cards_called(typed, [each.card for _, each in held])
    if len(fitting) != 1:
        # To say whether none fits or several would tell the thread about the hand.
        raise Refused(
            quote(typed), " must name just one card in your hand. To see it, type ", Typed("hand"), "."
        )
    source, played = next((source, each) for source, each in held if each.card in fitting)
    face_up, face_down = cards_out(scene.table, source)
    face_down.remove(played)
    if scene.is_public:
        face_up.append(played.card)
    else:
        face_down.append(replace(played, by=None))
    put_out(scene.table, source, face_up, face_down)
    scene.say(scene.speaker, " plays ", show_cards([played.card]), ".")
    if character := scene.character:
        scene.note(character, f"played {played.card}")


@verb("reshuffle DECK [all]", gm=True, example="reshuffle Fate", in_use=_has_decks)
def reshuffle(scene: Scene, args: Args) -> None:
    """Put the cards that have been drawn or played back in their deck. With all, those in hands too."""
    hands_too = args.flag("all", last=True)
    found = DECKS.named(scene, " ".join(args.words()))
    reshuffle_deck(scene, found.name, hands_too=hands_too)


def _drawer(scene: Scene) -> Character | None:
    """Someone with several characters is asked which."""
    return scene.me if scene.mine else None


def _hand(scene: Scene) -> list[tuple[Deck, Held]]:
    """With any cards that its player drew before having a character."""
    character = _drawer(scene)
    own = (character, Person(character.seat or 0)) if character else (Person(scene.seat or 0),)
    return hand_of(scene.table, *own)


def _standing(table: Table, deck: Deck) -> tuple[Piece, ...]:
    holders = Counter(holder_of(table, held) for held in cards_out(table, deck)[1])
    in_sight = (who for who in holders if who and not (isinstance(who, Character) and who.hidden))
    hands = [(who, f" holds {holders[who]}") for who in in_sight]
    left = (Strong(deck.name), f": {cards_left(table, deck.name)} of {len(deck.cards)} cards left")
    return joined([left, *hands])


def _summary(table: Table) -> Iterator[Block]:
    for each in DECKS.public(table):
        if cards_left(table, each.name) < len(each.cards):
            yield _standing(table, each)


def _secret_summary(table: Table) -> Iterator[Block]:
    for each in DECKS.all(table):
        if DECKS.is_secret(table, each):
            yield _standing(table, each)
        hands: dict[Character | Person | None, list[str]] = {}
        for held in cards_out(table, each)[1]:
            hands.setdefault(holder_of(table, held), []).append(held.card)
        yield from (
            (who, f"’s hand from {each.name}: ", show_cards(cards)) for who, cards in hands.items() if who
        )


def _facts(table: Table) -> dict[str, int]:
    return {f"deck.{each.name}": cards_left(table, each.name) for each in DECKS.all(table)}


FEATURE = Feature(
    [deck, draw, hand, play, reshuffle],
    claims=_claims,
    summary=_summary,
    summary_repeats=is_new_round,
    secret_summary=_secret_summary,
    facts=_facts,
)
