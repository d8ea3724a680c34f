"""Looking back at a game: the log, exports and verification."""
