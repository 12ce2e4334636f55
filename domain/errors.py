"""Every way that Scarlog says no. The `code` is what programs see."""

from typing import ClassVar


class ScarlogError(Exception):
    code: ClassVar[str]


class Invalid(ScarlogError):
    """Malformed input. The message names the field."""

    code = "invalid"


class Unauthorized(ScarlogError):
    code = "unauthorized"


class Forbidden(ScarlogError):
    code = "forbidden"


class NotFound(ScarlogError):
    code = "not_found"


class Stale(ScarlogError):
    """The table has moved on from the seq that the command expected."""

    code = "stale"


class IdReused(ScarlogError):
    code = "id_reused"


class TooLarge(ScarlogError):
    code = "too_large"


class RateLimited(ScarlogError):
    code = "rate_limited"


class Refused(ScarlogError):
    """The rules say no. The message says which rule, and what the table can do instead."""

    code = "refused"


class Unavailable(ScarlogError):
    """Storage failed, so the outcome is not known. Sending the same id again is safe."""

    code = "unavailable"


class Damaged(Refused):
    """Something stored is not as it was written. To send the request again cannot help."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what}. The operator can save all that is sound with `scarlog salvage`.")
