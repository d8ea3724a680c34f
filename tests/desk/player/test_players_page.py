"""The players' page, which needs no sign-in."""

import lxml.html

from pbp_adapters.practice import RENDERER
from tests.desk.player.support import playing, public_page, say, words
from tests.desk.support import Client
from tests.verify.support import honest


def test_the_opening_and_help_link_to_the_players_page_and_still_verify(tmp_path):
    with playing(tmp_path, "Alice: !help", before='desk_url = "https://desk.example"') as world:
        posts = [RENDERER.render(post.text) for post in world.board.posts("keep") if post.author == "dicebot"]
        links = [lxml.html.fromstring(post).xpath("//a[. = 'The players’ page']/@href") for post in posts]
        [[opening], [in_help]] = links
        assert opening == in_help
        assert Client(world.address).get(opening.removeprefix("https://desk.example")).ok
        assert honest(world).faults == []


def test_the_players_page_begins_with_the_turn_and_the_last_open_roll(tmp_path):
    posts = ("Alice: !join Ash\n!roll 1d20 # Swim\n!help", "Morgan: !tale start Ford\n!secret roll 1d37")
    with playing(tmp_path, *posts) as world:
        page = public_page(world)
        assert "players’ page" not in "".join(world.replies())
        turn, roll = map(words, page.xpath("//div[@data-refresh]//section")[:2])
        assert turn.startswith("Ford · Round 1 To act Ash") and "“Swim”" in roll
        assert "cursed" not in words(page) and "Luck" not in words(page)
        assert all(Client(world.address).get(link).ok for link in page.xpath("//header//a/@href"))
        say(world, "Alice: !roll 30d6")
        assert public_page(world).xpath("//figure/h3/text()") == ["d6 "]
