"""Any game at all: the shared verbs, with whatever sheets the table likes."""

from pbp_engine.systems.freeform.system import Freeform

__all__ = ["Freeform"]
