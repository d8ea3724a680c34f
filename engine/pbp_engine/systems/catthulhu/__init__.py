"""Catthulhu World: ordinary cats against the dark, on 2d6. The manual is docs/systems/catthulhu.md."""

from pbp_engine.systems.catthulhu.system import Catthulhu

__all__ = ["Catthulhu"]
