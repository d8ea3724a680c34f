"""Checking threads and exports with nothing but what anyone can read."""
