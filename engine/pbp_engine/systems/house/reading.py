"""Reading what is typed after a move's name, and taking the GM's terms if the roll was called for."""

import re
from dataclasses import dataclass, field

from pbp_engine import dice, kit
from pbp_engine.kit import Args, Character, Misread, Refused, Scene, Typed
from pbp_engine.systems.common import signed
from pbp_engine.systems.house import lists
from pbp_engine.systems.house.attempts import MADE, Terms
from pbp_engine.systems.house.fields import BIGGEST
from pbp_engine.systems.house.formulas import without_dice
from pbp_engine.systems.house.input_format import Input, Kind
from pbp_engine.systems.house.move_format import Move
from pbp_engine.systems.house.outcomes import TOTAL
from pbp_engine.systems.house.ruleset import Ruleset

_VERSUS = ("vs", "vs.", "versus", "against", "dc", "tn", "difficulty")
_RUN_TOGETHER = re.compile(r"(?:vs\.?|dc|tn)(\d{1,6})")
_EXTRA_DICE = re.compile(r"([-+])(\d{0,3})d")
_BARE_NAME = re.compile(r"(?<![\w@.])[^\W\d]\w*")
_IN_ORDER = (Kind.NUMBER, Kind.DICE)
_REQUIRED = {Kind.NUMBER: "a number", Kind.DICE: "a number or dice", Kind.TEXT: "a few words"}
_IN_WORDS = (Kind.TEXT, Kind.THING)


@dataclass
class _Reader:
    """The choice and the targets come first, then numbers and dice, then free words. Options go anywhere."""

    scene: Scene
    args: Args
    ruleset: Ruleset
    move: Move
    chosen: str = ""
    targets: list[Character] = field(default_factory=list)
    typed: dict[str, int | str] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)
    bonus: int = 0

    def read(self) -> None:
        for key in self._of(Kind.NAMED, Kind.NUMBER):
            for spelling in self._spellings(key):
                number = self.args.number_option(spelling, None, least=-BIGGEST, most=BIGGEST)
                if number is not None:
                    self._note(key, number)
        ended = False
        while self.args:
            if self._name() or self._option():
                ended = bool(self.words)
            elif self._wants_choice or self._wants_target:
                break
            elif not self._in_order():
                if not self._of(*_IN_WORDS):
                    return
                if ended:
                    raise Misread(
                        "Put ", kit.echo(f"{' '.join(self.words)} …"), " in quotes, with all its words."
                    )
                self.words.append(self.args.word("a few words"))
        if self._wants_choice:
            self._refuse_choice()
        if self._wants_target:
            self.args.character()

    @property
    def _wants_choice(self) -> bool:
        return bool(self.move.choose) and not self.chosen

    @property
    def _wants_target(self) -> bool:
        return self.move.needs_target and not self.targets

    def _of(self, *kinds: Kind) -> list[str]:
        return [key for key, each in self.move.inputs.items() if each.kind in kinds]

    def _spellings(self, key: str) -> list[str]:
        return [key, *(word for word in _VERSUS if key == "vs" and word not in self.move.inputs)]

    def _note(self, key: str, value: int | str) -> None:
        if key in self.typed:
            raise Misread(f"{key} is given twice.")
        self.typed[key] = value

    def _name(self) -> bool:
        """The choice, or a target."""
        args = self.args
        if self._wants_choice:
            self.chosen = args.key() if args.peek() in self._choices() else ""
            return bool(self.chosen)
        is_another = self.move.targets > 1 and not self.words
        if not (self.move.needs_target and (is_another or not self.targets) and args.has_character()):
            return False
        self.targets = list(dict.fromkeys([*self.targets, args.character()]))
        if len(self.targets) > self.move.targets:
            raise Misread(f"{self.move.name} has {self.move.targets} targets at most.")
        return True

    def _choices(self) -> list[str]:
        """With skills among them, a player's own additions to the sheet count too."""
        choices = self.ruleset.choices(self.move)
        if not self.ruleset.chooses_skills(self.move):
            return choices
        sheet = self.scene.me.seen_by(self.scene.readers).sheet
        own = [key for key, value in sheet.items() if type(value) is int or dice.looks_like_dice(str(value))]
        return choices + [key for key in own if key not in self.ruleset.keys]

    def _refuse_choice(self) -> None:
        word, choices = self.args.peek(), self._choices()
        if not word or not self.ruleset.chooses_skills(self.move) or kit.nearest(word, choices):
            self.args.choice(*choices)
        listing = Typed(f"help {self.move.name}")
        raise Misread(self.scene.me, " has no skill ", kit.echo(word), ". For the list, type ", listing, ".")

    def _option(self) -> bool:
        args, word = self.args, self.args.peek()
        for key, each in self.move.inputs.items():
            if each.kind is Kind.SUM and word in each.words:
                self.typed[key] = f"{self.typed.get(key, '')} {args.key()}".strip()
            elif word in each.words:
                self._note(key, args.key())
            elif each.kind is Kind.FLAG and args.take(key):
                self._note(key, 1)
            elif each.kind in (Kind.NAMED, Kind.NUMBER) and args.take(*self._spellings(key)):
                self._note(key, args.number(least=-BIGGEST, most=BIGGEST))
            elif (
                key == "vs"
                and each.kind is Kind.NAMED
                and (run := _RUN_TOGETHER.fullmatch(word))
                and args.key()
            ):
                self._note(key, int(run[1]))
            elif each.kind is Kind.EXTRA and (extra := _EXTRA_DICE.fullmatch(word)) and args.key():
                self.typed[key] = int(self.typed.get(key, 0)) + int(extra[1] + (extra[2] or "1"))
            else:
                continue
            return True
        if self.move.takes_bonus and word[:1] in ("+", "-"):
            self.bonus += args.number(least=-BIGGEST, most=BIGGEST)
            return True
        return False

    def _in_order(self) -> bool:
        """A number or dice. A slash parts two of them, as in 1/1d6."""
        if not (keys := [key for key in self._of(*_IN_ORDER) if key not in self.typed]):
            return False
        for key, text in zip(keys, self.args.key().split("/", len(keys) - 1), strict=False):
            if text:
                self.typed[key] = self._worth(key, text)
        return True

    def _worth(self, key: str, text: str) -> int | str:
        """It may be a sum of values from the sheet, such as wits+brawl."""
        me = self.scene.character
        names = self.scene.values(me) if me and not me.hidden else {}
        is_dice = self.move.inputs[key].kind is Kind.DICE
        try:
            roll = dice.parse_one(_BARE_NAME.sub(lambda w: "@" * (w[0] in names) + w[0], text), values=names)
            if not roll.label and roll.target is None:
                return roll.expression if is_dice and roll.draws else without_dice(roll)
        except dice.DiceError:
            pass
        raise self.args.misread(kit.echo(text), f" is not a number{' or dice' * is_dice}.")


def read_terms(scene: Scene, args: Args, ruleset: Ruleset, move: Move) -> Terms:
    edges = {edge: args.flag(edge) for edge in ("adv", "dis") if move.steps or edge in move.names}
    reader = _Reader(scene, args, ruleset, move)
    reader.read()
    roll = " ".join(filter(None, (move.name, reader.chosen, *(each.id for each in reader.targets))))
    answer = kit.answer_call(scene, roll, failures=move.failures)
    values: dict[str, int | str] = {edge: int(answer.given(edge, typed)) for edge, typed in edges.items()}
    if values.get("adv") != values.get("dis") and not move.plain_dice and not move.names & edges.keys():
        raise Misread(f"The dice of {move.name} cannot be rolled with adv or dis.")
    if move.takes_bonus:
        values["bonus"] = _bonus(reader, answer)
    if "repeats" in move.names and "repeats" not in ruleset.keys:
        values["repeats"] = (MADE.get(scene.me) or ()).count(move.name)
    typed, owners = {key: _input(reader, answer, key) for key in move.inputs}, {}
    args.done()
    for key, each in move.inputs.items():
        if each.kind is Kind.THING:
            owners[key], typed[key] = _thing(scene, ruleset, each, str(typed[key] or ""))
        values[key] = each.usual if (value := typed[key]) is None else value
    targets = tuple(target.name for target in reader.targets)
    return Terms(reader.chosen, targets, values, owners, _shown(move, typed, values))


def _bonus(reader: _Reader, answer: kit.Answer) -> int:
    move = reader.move
    is_a_word = any("bonus" in each.words for each in move.inputs.values())
    named = 0 if is_a_word else reader.args.number_option("bonus", 0, least=-BIGGEST, most=BIGGEST)
    helped = move.assist * len(reader.scene.me.helpers) if move.assist else 0
    return answer.given("+", reader.bonus) + answer.given("bonus", named) + helped


def _input(reader: _Reader, answer: kit.Answer, key: str) -> int | str | None:
    """In a roll that was called for, the stakes and the number to beat are the GM's alone."""
    move, kind = reader.move, reader.move.inputs[key].kind
    typed = (" ".join(reader.words) or None) if kind in _IN_WORDS else reader.typed.get(key)
    is_the_gms = kind is Kind.DICE or (kind is Kind.NAMED and key in move.sources(*move.tests, but=TOTAL))
    value = answer.fixed(key, typed) if is_the_gms else answer.given(key, typed)
    if value is None and kind in _REQUIRED:
        raise reader.args.misread(f"That needs {_REQUIRED[kind]}.")
    return value


def _shown(move: Move, typed: dict[str, int | str | None], values: dict[str, int | str]) -> str:
    """What the reply repeats: whatever the roll itself would not show."""
    inputs = move.written_inputs
    words = ["/".join(str(typed[key]) for key, each in inputs.items() if each.kind is Kind.DICE)]
    words += [_as_shown(key, each, typed[key]) for key, each in inputs.items()]
    if values.get("bonus") and "bonus" in move.names:
        words.append(signed(int(values["bonus"])))
    words += [edge for edge in ("adv", "dis") if values.get(edge) and edge in move.names]
    return " ".join(filter(None, words))


def _as_shown(key: str, each: Input, value: int | str | None) -> str:
    if each.kind is Kind.NAMED and (value is not None or each.usual):
        return f"{key} {kit.show_value(each.usual if value is None else value)}"
    if value is None or each.kind in (*_IN_WORDS, Kind.DICE):
        return ""
    if each.kind is Kind.EXTRA:
        return f"{signed(int(value))}d"
    return key if each.kind is Kind.FLAG else str(value)


def _thing(scene: Scene, ruleset: Ruleset, wanted: Input, words: str) -> tuple[str, str]:
    """Its owner's name and its own. The character's own list is looked at first."""
    me, key = scene.me, wanted.among
    if wanted.anyones and not words:
        return me.name, ""
    others = [each for each in scene.table.present if each != me and not each.numbers_hidden]
    for owner in [me, *others * wanted.anyones]:
        match lists.matching(words, lists.things_of(ruleset, owner.seen_by(scene.readers), key)):
            case [name]:
                return owner.name, name
            case [_, *_] as several:
                raise Refused("Which one? Add ", kit.listed(map(kit.quote, several), "or"), ".")
    nobody = ("Nobody has " if wanted.anyones else (me, " does not have "), kit.echo(words), f" in {key}")
    raise Refused(nobody if words else (me, f" has no {key}"), ".", me.see_sheet)
