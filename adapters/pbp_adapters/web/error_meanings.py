"""What a forum's error page can mean. These are the keys of a profile's `[trouble]` table."""

from pbp_adapters import errors

MEANINGS: dict[str, tuple[type[errors.ForumError], str]] = {
    "locked": (errors.ThreadLocked, "The thread is locked. Ask a moderator to open it."),
    "too_fast": (errors.TooFast, "The forum asks the bot to slow down."),
    "too_long": (errors.TooLong, "The post is too long for this forum. Lower max_length in the config."),
    "blocked": (errors.Blocked, "The forum blocks this account or wants proof of a person. Ask its staff."),
    "not_found": (errors.NotFound, "The forum has no such thread, or hides it. Check the address."),
    "not_allowed": (errors.NotAllowed, "The forum does not allow this. Ask its staff for the permission."),
    "closed": (errors.Unreachable, "The forum is closed for now."),
    "rejected": (errors.Rejected, "The forum turned this down."),
}

ENGLISH = {
    "locked": r"(?:topic|thread)\b[^.]{0,60}\b(?:locked|closed)",
    "too_fast": r"so soon|too (?:quickly|fast|soon)|wait (?:at least )?\d+|seconds between",
    "too_long": r"too long|maximum (?:allowed )?length|(?:no more than|at most) [\d,]+ char",
    "not_allowed": r"not authori[sz]ed|not have (?:the )?(?:required )?permission|not (?:allowed|permitted)",
    "blocked": r"\bbanned\b|captcha|image verification|confirmation code",
    "not_found": r"not exist|not be found|no thread specified|invalid thread",
    "closed": r"maintenance|currently (?:unavailable|closed|offline)",
}
BY_STATUS = {401: "not_allowed", 403: "not_allowed", 404: "not_found", 410: "not_found"}
