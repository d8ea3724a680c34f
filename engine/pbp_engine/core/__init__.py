"""The types that every rule works with: the table, its characters, verbs, slots and the scene."""
