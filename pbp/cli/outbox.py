from sqlmodel import col

from pbp.bot.send.outbox import undelivered
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, GameName, ledger_of
from pbp.store.tables import Reply, Seat, ThreadRow


def outbox(game: GameName, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Show the replies that have not been seen in the thread, ready for pasting where the bot cannot post."""
    with ledger_of(game, config) as ledger:
        session = ledger.session
        replies = session.exec(undelivered(game).order_by(col(Reply.first), col(Reply.id))).all()
        for reply in replies:
            if reply.to_seat:
                place = f"{session.get_one(Seat, (game, reply.to_seat)).name}, PRIVATELY"
            else:
                place = session.get_one(ThreadRow, reply.thread).url
            print(f"----- For {place} ({reply.state}) -----\n{reply.text}\n")
    if not replies:
        print("No reply is waiting.")
