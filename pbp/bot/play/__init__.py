"""Playing arrivals and deadlines by the rules, into the ledger."""
