"""The Order of the White Branch: roll and keep, in Galwalas. The manual is docs/systems/white-branch.md."""

from pbp_engine.systems.white_branch.system import WhiteBranch

__all__ = ["WhiteBranch"]
