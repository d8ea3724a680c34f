"""Sample games, played by the real bot on the practice forum."""
