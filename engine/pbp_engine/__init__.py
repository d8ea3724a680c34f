"""The rules. Pure: no I/O, clock, randomness, SQL or forum markup."""
