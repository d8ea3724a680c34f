"""Mouse Guard: pools of dice, traits that earn checks, and conflicts scripted three actions at a time."""

from pbp_engine.systems.mouse_guard.system import MouseGuard

__all__ = ["MouseGuard"]
