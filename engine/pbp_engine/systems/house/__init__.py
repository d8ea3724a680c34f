"""House systems: a whole game's rules in one TOML text, which runs no code."""

from pbp_engine.systems.house.system import BadSystem, HouseSystem

__all__ = ["BadSystem", "HouseSystem"]
