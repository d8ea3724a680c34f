"""The forums that have an API."""
