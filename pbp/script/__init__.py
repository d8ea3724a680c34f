"""Playing a game from a file, with no forum and no database."""
