"""How a game goes on: playing commands, rounds and phases, deadlines, the summary and undo."""
