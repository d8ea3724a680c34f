"""What goes wrong on a forum. Each message is one line for a GM: the cause, then what to do."""

from datetime import timedelta


class ForumError(Exception):
    pass


class BadSettings(ForumError):
    """A mistake in the config or the call, such as an address that is no thread's."""


class Unreachable(ForumError):
    """No answer, or a server error."""


class LoginRefused(ForumError):
    """A wrong password or key. Trying again risks a lock-out."""


class Blocked(ForumError):
    """A CAPTCHA, a bot wall or a ban: reported, never worked around."""


class NotFound(ForumError):
    pass


class NotAllowed(ForumError):
    """The account may not read or write here."""


class ThreadLocked(NotAllowed):
    pass


class Unreadable(ForumError):
    """A page that yields no posts, is cut short or is too large."""


class CutShort(Unreadable):
    """The next try may bring the whole page."""


class TooFast(ForumError):
    """With `only_here`, the limit is on this thread or this recipient, and other places may be written to."""

    def __init__(self, message: str, wait: timedelta | None = None, *, only_here: bool = False) -> None:
        super().__init__(message)
        self.wait, self.only_here = wait, only_here


class TooLong(ForumError):
    pass


class Rejected(ForumError):
    """The forum turned a post down for another reason."""


class LinksRefused(Rejected):
    """The account may not post links, or not so many."""


class FateUnknown(ForumError):
    """A post was sent, and may or may not have been stored."""


class Unsupported(ForumError):
    pass
