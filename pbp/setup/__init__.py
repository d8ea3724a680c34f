"""Setting a game up, and checking that it will work."""
