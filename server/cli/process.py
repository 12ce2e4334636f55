"""Fitting the whole process to serving. A program that embeds the server keeps these choices to itself."""

import gc
import sys
from contextlib import suppress

import structlog
from msgspec.structs import replace

from scarlog.server.settings import Settings

OTHER_FILES = 150  # the database's connections, uploads and the pages

logger = structlog.get_logger()


def fit_open_files(settings: Settings) -> Settings:
    """Raise the limit on open files. If it stays low, take fewer sockets, so as not to starve the store."""
    if sys.platform == "win32":  # which has no such limit on sockets
        return settings
    import resource

    wanted = settings.max_connections + OTHER_FILES
    soft, hard = (
        wanted if limit == resource.RLIM_INFINITY else limit
        for limit in resource.getrlimit(resource.RLIMIT_NOFILE)
    )
    if soft < wanted:
        with suppress(ValueError, OSError):  # macOS has a lower ceiling than the one that it reports
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard), hard))
            soft = min(wanted, hard)
    if soft >= wanted:
        return settings
    while settings.max_sockets > 1 and settings.max_connections + OTHER_FILES > soft:
        settings = replace(settings, max_sockets=settings.max_sockets * 19 // 20)
    logger.warning("the limit on open files is low", open_files=soft, max_sockets=settings.max_sockets)
    return settings


def tune_interpreter() -> None:
    """Call once everything is imported and built."""
    # A command gives up the GIL at each system call. Beside a big job's thread, it waits this long each time.
    sys.setswitchinterval(0.0005)
    # A full collection stops every table, so leave out of it all that will never be freed.
    gc.freeze()
    # A batch of commands keeps thousands of objects alive until its sync, and play makes no cycles. At the
    # default of 700, the collector would walk each batch several times for nothing. But ten such young
    # generations at once would stop play for a tenth of a second, so the middle one comes sooner.
    gc.set_threshold(20_000, 1, 40)
