"""Writing marks on a track, and rubbing them out."""

from msgspec.structs import replace

from scarlog.domain.actors import kill
from scarlog.domain.dino_pirates.state import DinoPlay, DinoState
from scarlog.domain.dino_pirates.track import DEAD_BOX, Mark, landing, with_row
from scarlog.domain.prompts import cancel_prompts
from scarlog.domain.state import ActorEvent, change

CARRY_OVER = {3: 1, 4: 2}  # an X in this row leaves so many in row 1 when the next scene starts


class MarkAdded(ActorEvent, frozen=True):
    row: int
    mark: Mark

    def apply(self, state: DinoState) -> None:
        actor = state.actors[self.actor]
        marks = actor.track[self.row - 1]
        marks = "X" + marks if self.mark == "X" else marks + "/"
        state.actors[self.actor] = replace(actor, track=with_row(actor.track, self.row, marks))


class MarkConverted(ActorEvent, frozen=True):
    """A `/` became an `X`."""

    row: int

    def apply(self, state: DinoState) -> None:
        actor = state.actors[self.actor]
        marks = actor.track[self.row - 1].replace("/", "X", 1)
        state.actors[self.actor] = replace(actor, track=with_row(actor.track, self.row, marks))


class MarkRecovered(ActorEvent, frozen=True):
    """An `X` became a `/`, or a `/` was erased."""

    row: int
    mark: Mark  # what it was

    def apply(self, state: DinoState) -> None:
        track = state.actors[self.actor].track
        marks = track[self.row - 1].replace(self.mark, "", 1) + ("/" if self.mark == "X" else "")
        change(state, self.actor, track=with_row(track, self.row, marks))


class RowsCleared(ActorEvent, frozen=True):
    rows: tuple[int, ...]

    def apply(self, state: DinoState) -> None:
        actor = state.actors[self.actor]
        track = actor.track
        for row in self.rows:
            track = with_row(track, row, "")
        state.actors[self.actor] = replace(actor, track=track)


class CarryOverOwed(ActorEvent, frozen=True):
    marks: int

    def apply(self, state: DinoState) -> None:
        change(state, self.actor, carry_over=self.marks)


def place(play: DinoPlay, id: str, row: int, lethal: bool, spills: bool = True) -> int | None:
    """Put one result on a track. Returns the row that took it, if any did."""
    actor = play.state.actors[id]
    landed = landing(actor.track, row, lethal, spills)
    if landed is None:
        return None
    row, converts = landed
    if row != DEAD_BOX:
        play.emit(MarkConverted(id, row) if converts else MarkAdded(id, row, "X" if lethal else "/"))
    if row < 3:
        return row

    if actor.is_object:
        if row == 4:
            cancel_prompts(play, id)
    elif row == DEAD_BOX or (row == 4 and actor.unliving):
        kill(play, id)
    elif lethal and CARRY_OVER[row] > actor.carry_over:
        play.emit(CarryOverOwed(id, CARRY_OVER[row]))
    return row


def mark_dying(play: DinoPlay, id: str) -> None:
    """For causes other than a hit, which never go on to the dead box."""
    place(play, id, 4, lethal=True, spills=False)


def clear(play: DinoPlay, id: str, *rows: int) -> None:
    track = play.state.actors[id].track
    if marked := tuple([row for row in rows if track[row - 1]]):
        play.emit(RowsCleared(id, marked))
