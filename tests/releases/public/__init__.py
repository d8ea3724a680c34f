"""Everything that a release made public still works, and docs/compatibility.md lists it.

The values began as those of 0.1.0. Add to them whatever becomes public, and never change or remove one.
"""
