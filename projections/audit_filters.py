"""Finding commits in the audit: the filters, and an index that lets them skip most of a long log."""

from msgspec import Struct

from scarlog.projections.frames import AnyCommitFrame

LONGEST_SUMMARY = 16 * 1024  # characters. A block that says more is always read

AuditIndex = dict[int, str]
"""A summary of each block of 100 commits as one audience reads them, by the seq that the block follows."""


class Filters(Struct, frozen=True):
    actor: str | None = None
    session: int | None = None
    seat: str | None = None
    event: str | None = None
    text: str | None = None  # words that its sentences must all have, in any letter case

    def names(self) -> set[str]:
        named = {"actor": self.actor, "seat": self.seat, "event": self.event}
        return {f"<{kind} {name}>" for kind, name in named.items() if name}

    def words(self) -> list[str]:
        return (self.text or "").casefold().split()


class Summary:
    """The names and words of one block, each once. It stops growing when it is too long to keep."""

    def __init__(self) -> None:
        self.terms: set[str] = set()
        self._size = 0

    @property
    def fits(self) -> bool:
        return self._size <= LONGEST_SUMMARY

    def add(self, names: set[str], text: str) -> None:
        if self.fits:
            fresh = names.union(text.split()) - self.terms
            self.terms |= fresh
            self._size += sum(map(len, fresh))


def names_in(frame: AnyCommitFrame) -> set[str]:
    """Its seat, its events and its actors, as `Filters.names` writes them."""
    names, actors = {f"<seat {frame.by.seat}>"}, list(frame.changes.actors)
    for event in (*frame.events, *(event for step in frame.steps for event in step.events)):
        names.add(f"<event {event.__struct_config__.tag}>")
        actors += [getattr(event, field, "") for field in ("actor", "attacker", "target", "by")]
        actors += getattr(event, "targets", ())
    return names | {f"<actor {id}>" for id in actors if id}


def text_of(frame: AnyCommitFrame) -> str:
    return " ".join(frame.text).casefold()
