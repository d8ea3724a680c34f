"""The forums. They know posts, and nothing of games."""
