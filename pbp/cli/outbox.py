from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, GameName, ledger_of
from pbp.store.game_reader import GameReader
from pbp.store.threads import Threads


def outbox(game: GameName, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Show the replies that have not been seen in the thread, ready for pasting where the bot cannot post."""
    with ledger_of(game, config) as ledger:
        names, threads = GameReader(ledger).names, Threads(ledger.session)
        replies = ledger.replies.undelivered()
        for reply in sorted(replies, key=lambda reply: (reply.first, reply.id)):
            place = f"{names[reply.to_seat]}, PRIVATELY" if reply.to_seat else threads[reply.thread].url
            print(f"----- For {place} ({reply.state}) -----\n{reply.text}\n")
    if not replies:
        print("No reply is waiting.")
