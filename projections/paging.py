"""A page of history is bounded by bytes as well as by count, since one entry can hold a whole roster."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec.json import encode

from scarlog.domain.errors import Damaged

T = TypeVar("T")

PAGE_BYTES = 2**20  # a page ends with the entry that passes this


def take_page(entries: Iterator[T], limit: int) -> tuple[list[T], bool]:
    """The first entries, and whether there are more."""
    page: list[T] = []
    size = 0
    try:
        for entry in entries:
            if len(page) == limit or size >= PAGE_BYTES:
                return page, True
            page.append(entry)
            size += len(encode(entry))
    except Damaged:
        if not page:
            raise
        return page, True  # the next page names the damage
    return page, False
