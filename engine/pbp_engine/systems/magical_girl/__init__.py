"""Magical girls, on a One-Roll Engine of d6. The manual is docs/systems/magical-girl.md."""

from pbp_engine.systems.magical_girl.system import MagicalGirl

__all__ = ["MagicalGirl"]
