"""Which games exist, on which forums, and with what rules and settings."""
