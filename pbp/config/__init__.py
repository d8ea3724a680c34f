"""Reading the files that people write: the config, scripts, house systems and profiles."""
