"""Finding out which forum an address or a saved page belongs to, with no config."""
