"""What several of the built-in systems need, beyond the kit. Nothing here is public."""

from pbp_engine.dice import looks_like_dice
from pbp_engine.kit import Args, Character, Refused, echo, nearest, show_value


def require_able(character: Character, to: str = "") -> None:
    if why := character.unable:
        raise Refused(character, f" is {why}", f", and cannot {to}." if to else ".")


def written(character: Character, key: str) -> str:
    """A value as a sheet shows it, such as `5/10`."""
    return show_value(0 if (value := character.get(key)) is None else value)


def label_in_words(args: Args, flags: tuple[str, ...], hint: str) -> str:
    """Plain words after a roll are its label, unless they could have been meant to change it."""
    words = args.words()
    for word in map(str.casefold, words):
        slip = len(words) == 1 and nearest(word, flags)
        if slip or word in flags or not word[:1].isalpha() or looks_like_dice(word):
            raise args.misread("I do not understand ", echo(word), f" here. {hint} A label goes after #.")
    return " ".join(words)
