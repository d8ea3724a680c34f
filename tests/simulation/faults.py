"""Which faults strike a simulation, and how often."""

from collections import Counter

# How many times the fault rate each has. Those that get few chances to strike have more.
WEIGHTS = {
    **dict.fromkeys(("429", "5xx", "login expired", "half a page", "pages shifted"), 1),
    **dict.fromkeys(("post held", "forum's clock skewed"), 1),
    **dict.fromkeys(("time-out before storing", "time-out after storing", "200 without storing"), 3),
    **dict.fromkeys(("reply held", "429 on posts"), 3),
    **dict.fromkeys(("message timed out", "answer to a message lost", "429 on messages"), 4),
    **dict.fromkeys(("edit timed out", "answer to an edit lost", "429 on edits"), 8),
    **dict.fromkeys(("host's clock ahead", "host's clock behind"), 2),
    **dict.fromkeys(("crash", "power cut"), 0.2),
}
FAULTS = (*WEIGHTS, "links rewritten", "upgrade from 0.1.0")


class Faults:
    def __init__(self, random):
        self.random, self.rate = random, 0
        self.struck = Counter()

    def happens(self, fault):
        """Each strikes at its first chance, so that no season lacks one, and from then on at random."""
        if not self.rate or (self.struck[fault] and self.random.random() >= self.rate * WEIGHTS[fault]):
            return False
        self.struck[fault] += 1
        return True

    def have_all_struck(self):
        return all(self.struck[fault] for fault in FAULTS)
