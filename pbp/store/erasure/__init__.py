"""Erasing what people wrote, and who they were, from the database."""
