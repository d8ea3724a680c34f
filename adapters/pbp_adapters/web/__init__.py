"""Forums that are read and written through their web pages: one scraper, and a profile for each engine."""
