def assert_steps_over_empty_pages(bot, thread, last):
    """Forwards to `last`, and back to the first post."""
    page = bot.page(thread)
    while page.next:
        page = bot.page(thread, page.next)
    assert [post.id for post in page.posts] == [last.id]
    page = bot.page(thread, page.previous)
    assert ([post.author for post in page.posts], page.previous) == (["Morgan"], None)
