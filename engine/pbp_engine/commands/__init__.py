"""Tags, and the verbs of every game."""
