"""From a post’s text to commands: finding tags, telling them from prose, and reading their arguments."""
