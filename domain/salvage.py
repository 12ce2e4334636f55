"""What stands in a salvaged log for the commits that were lost."""

from typing import Generic

from scarlog.domain.state import A, AnyState, Event, P, S, State


class CommitLost(Event, frozen=True):
    """It was damaged, or rested on one that was."""


class StateRecovered(Event, Generic[A, P, S], frozen=True):
    """The table as a sound snapshot had it, which brings back the effects of lost commits."""

    state: State[A, P, S]

    def apply(self, state: AnyState) -> None:
        recovered = self.state.draft()
        state.actors, state.prompts, state.scene = recovered.actors, recovered.prompts, recovered.scene
