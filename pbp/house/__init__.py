"""The house systems that come with pbp, each a TOML file."""
