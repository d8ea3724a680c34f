"""Catching errors in a game's rules, so that one does not stop its game for good."""

import logging
from collections.abc import Callable
from pathlib import Path
from traceback import extract_tb
from typing import TypeVar

from pbp.store.database import DatabaseError
from pbp_engine.values.host import DiceNotReady

Answer = TypeVar("Answer")

log = logging.getLogger(__name__)


def caught(ask: Callable[[], Answer], otherwise: Answer, faults: list[str]) -> Answer:
    """A fault is named by its kind and place, since its message may quote a secret."""
    try:
        return ask()
    except (DiceNotReady, DatabaseError):
        raise
    except Exception as error:
        log.debug("The rules raised", exc_info=True)
        place = extract_tb(error.__traceback__)[-1]
        faults.append(f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}")
        return otherwise
