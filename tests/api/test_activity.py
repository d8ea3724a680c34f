from hypothesis import given
from hypothesis import strategies as st

from pbp_adapters.api.activity import ActivityTracker

BOARDS = {"a": "north", "b": "north", "c": "south", "d": "south"}
THREADS = st.sampled_from(sorted(BOARDS))


@given(st.lists(st.tuples(st.lists(THREADS, max_size=14), st.sets(THREADS), st.booleans())))
def test_no_post_goes_unnoticed_through_gaps_restarts_and_changing_games(rounds):
    watch, posts, seen = ActivityTracker(), [], {}
    for posted_in, watched, restart in rounds:
        watch = ActivityTracker() if restart else watch
        for thread in posted_in:
            posts.insert(0, (thread, len(posts) + 1))
        boards = {thread: BOARDS[thread] for thread in watched}
        listed = [post for post in posts if BOARDS[post[0]] in boards.values()]
        pages = [listed[start : start + 2] for start in range(0, len(listed), 2)]
        tokens = watch.tokens(boards, pages)
        assert set(tokens) == watched
        assert watch.tokens(boards, pages) == tokens
        for thread, token in tokens.items():
            length = sum(post[0] == thread for post in posts)
            assert seen.setdefault((thread, token), length) == length
