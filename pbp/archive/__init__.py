"""Saving a whole thread, since forums prune and close."""
