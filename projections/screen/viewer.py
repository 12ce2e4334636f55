"""A table as one seat sees it, and what the rules would say to that seat."""

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from msgspec.json import encode

from scarlog.domain.actors import AddActor, SetActor
from scarlog.domain.commit import Head
from scarlog.domain.decide import DecisionContext, decide
from scarlog.domain.dice import Chance, Die
from scarlog.domain.errors import Invalid, ScarlogError
from scarlog.domain.game import Game
from scarlog.domain.permissions import OWN_SHEET, has_living_actor
from scarlog.domain.play import Command
from scarlog.domain.seats import Seat
from scarlog.domain.state import AnyState
from scarlog.domain.values import decode
from scarlog.projections.frames import AnyStateView, TableView

Json = dict[str, Any]

_WHENEVER = datetime.fromtimestamp(0, UTC)
_LOWEST: Chance = lambda sides: 0  # noqa: E731
_HIGHEST: Chance = lambda sides: sides - 1  # noqa: E731


class Viewer:
    """A game's screen is given only the seat's own views, so it cannot leak a secret."""

    def __init__(
        self,
        game: Game,
        state: AnyState,
        view: AnyStateView,
        seat: Seat,
        played: Collection[str],
        table: TableView,
    ) -> None:
        self.game = game
        self.actors, self.prompts, self.scene = view.actors, view.prompts, view.scene
        self.is_gm = seat.role == "gm"
        self.enters_dice = self.is_gm or table.player_dice
        self.keeps_sheets = seat.role == "player" and table.player_sheets
        self.prominent_only = False  # if so, other actions are dropped, so costly ones need not be made
        self._state, self._seat, self._played = state, seat, played

    def plays(self, actor: str | None) -> bool:
        return self.is_gm or actor in self._seat.plays

    def record(self, actor: str | None) -> Any:
        """All of an actor, for a GM, or for its own player if it is open."""
        found = self._state.actors.get(actor or "")
        return found if found and self.plays(actor) and (self.is_gm or found.visibility == "open") else None

    def fields_of(self, command: type[Command]) -> Collection[str] | None:
        """Those that this seat may send, or None if it may not send the command at all."""
        if self.keeps_sheets and issubclass(command, AddActor | SetActor):
            return OWN_SHEET - {"kind"}
        return command.__struct_fields__ if self.is_gm else command.player_fields

    @property
    def may_make_hero(self) -> bool:
        return (
            self.keeps_sheets and "hero" in self.game.kinds and not has_living_actor(self._seat, self._state)
        )

    def may(self, command: Json) -> bool:
        """Whether the rules would take it now. One that still lacks a field counts as taken."""
        try:
            self._try(command, _LOWEST, self._played)
        except ScarlogError as refusal:
            return isinstance(refusal, Invalid)
        return True

    def would_roll(self, command: Json) -> bool:
        """Whether it takes a die that no player would be asked for."""
        with suppress(ScarlogError):
            return bool(self._try(command, _LOWEST, self._played))
        return False

    def dice_for(self, command: Json) -> list[tuple[str, str, int, int]]:
        """The actor, purpose, sides and number of the dice that this seat could enter, found by trial."""
        most: Counter[tuple[str, str, int]] = Counter()
        for chance in (_HIGHEST, _LOWEST) if self.enters_dice and self.game.purposes else ():
            with suppress(ScarlogError):  # a GM may enter a player's die, which then needs no prompt
                most |= count_dice(self._try(command, chance, () if self.is_gm else self._played))
        return [each for each in by_purpose(most) if self.plays(each[0]) and each[1] in self.game.purposes]

    def _try(self, command: Json, chance: Chance, played: Collection[str]) -> list[Die]:
        request = decode(self.game.requests, encode({"id": "trial", "command": command}))
        context = DecisionContext(self._seat, _WHENEVER, chance, played, player_sheets=self.keeps_sheets)
        commit = decide(self.game, Head(self._state), request, context, None).commit
        return commit.dice if commit else []


def by_purpose(counts: Counter[tuple[str, str, int]]) -> list[tuple[str, str, int, int]]:
    """Dice of several sizes, as in 1d8+1d6, are entered as one list. It is given the largest."""
    merged: dict[tuple[str, str], tuple[int, int]] = {}
    for (actor, purpose, sides), count in counts.items():
        most, total = merged.get((actor, purpose), (0, 0))
        merged[actor, purpose] = max(most, sides), total + count
    return [(*key, *size) for key, size in merged.items()]


def count_dice(dice: Iterable[Die]) -> Counter[tuple[str, str, int]]:
    return Counter((die.actor, die.purpose, die.sides) for die in dice)
