"""The drivers' errors, as Scarlog's."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import IntegrityError, SQLAlchemyError

from scarlog.domain.errors import Damaged, Unavailable


@contextmanager
def storage_errors(reading: bool = False) -> Iterator[None]:
    try:
        yield
    except IntegrityError:
        raise
    except (SQLAlchemyError, sqlite3.Error) as error:
        if reading and _is_corruption(getattr(error, "orig", error)):
            raise Damaged("The database's file is damaged") from error
        raise storage_failed(error) from error


def _is_corruption(error: object) -> bool:
    """By SQLite's name for it, or PostgreSQL's codes for bad data and a bad index."""
    name = getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None) or ""
    return name.startswith(("SQLITE_CORRUPT", "XX001", "XX002"))


def storage_failed(error: Exception) -> Unavailable:
    import structlog  # late, as the command line needs it for nothing else

    structlog.get_logger().error("storage failed", cause=cause_of(error))
    return Unavailable("Storage failed, so the outcome is not known. Send the same request again.")


def cause_of(error: Exception) -> str:
    """The driver's first line. Later ones can quote the data."""
    return str(getattr(error, "orig", error)).partition("\n")[0]
