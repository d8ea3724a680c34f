"""Erasing a person from what is stored outside their game."""

from sqlmodel import select

from pbp.store.admins import Admins, Quotas
from pbp.store.listings import Listings
from pbp.store.requests import Requests
from pbp.store.session import Session
from pbp.store.tables import Seat


def forget_hosting(session: Session, seat: Seat) -> None:
    """Their rights on the forum stay for as long as they have a seat in another game."""
    listings = Listings(session)
    if not (seat.account and (listing := listings.get(seat.game))):
        return
    if listing.owner == seat.account:
        listings.change(seat.game, owner=None)
    Requests(session).forget(listing.forum, seat.account)
    theirs = select(Seat).filter_by(site=seat.site, account=seat.account)
    if not session.exec(theirs.where(Seat.game != seat.game)).first():
        Admins(session, listing.forum).forget(seat.account)
        Quotas(session, listing.forum).reset(seat.account)
