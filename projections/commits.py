"""A commit as each audience sees it, live or in the log."""

from collections.abc import Collection, Iterator
from functools import partial

from msgspec.structs import replace

from scarlog.domain.amend import Amended
from scarlog.domain.branch import Branch
from scarlog.domain.commit import AnyCommit
from scarlog.domain.history import History
from scarlog.domain.state import AnyState, Event, evolve
from scarlog.domain.timeline import Rewound
from scarlog.projections.audience import Account, OwnPrompts, for_gm, for_players, own_prompts, text_for
from scarlog.projections.frames import AnyCommitFrame, Changes, CommitFrame, Retold, StepText, StoryChanges
from scarlog.projections.headlines import headline
from scarlog.projections.narration import Cast
from scarlog.projections.rulebook import Rulebook
from scarlog.projections.story_changes import Divergence, Played, Reading, Teller, story_changes
from scarlog.projections.veil import Veil

Frames = tuple[AnyCommitFrame, AnyCommitFrame | None]
"""The GM's, and the players' if there is anything in it for them."""


def tell_step(book: Rulebook, commit: AnyCommit, before: AnyState, after: AnyState) -> Frames:
    """A commit that needs no history to be understood: anything but a rewind or an amend."""
    cast = Cast(before, after)
    full = for_gm(book, commit.events, cast)
    shown = for_players(book, full, cast)
    return _frame(commit, full), _frame(commit, shown, cast) if shown.events or shown.changes else None


def for_seat(
    commit: AnyCommit, frame: AnyCommitFrame | None, own: OwnPrompts, plays: Collection[str]
) -> AnyCommitFrame | None:
    """The players' frame, with the prompts of the masked actors that one seat plays."""
    prompts = {id: prompt for actor in plays for id, prompt in own.get(actor, {}).items()}
    if not prompts:
        return frame
    frame = frame or CommitFrame(commit.seq, commit.at, commit.by, [], [], Changes())
    return replace(frame, changes=replace(frame.changes, prompts=frame.changes.prompts | prompts))


class CommitProjector:
    """Tells the commits of a history."""

    def __init__(
        self, book: Rulebook, history: History, plays: Collection[str] = (), veiled: bool = True
    ) -> None:
        """`plays` are the actors of the player who is reading, if it is one."""
        self.book = book
        self.history = history
        self._plays = plays
        self._veil = Veil(history) if veiled else None

    def live(self, commit: AnyCommit, before: AnyState, after: AnyState) -> Frames:
        """For clients that hold the state before it, and must end up with the state after."""
        if not commit.base:
            return tell_step(self.book, commit, before, after)
        cast = Cast(before, after)
        account = for_gm(self.book, commit.events[1:], cast)
        steps = self._retell(commit, (False, True))
        full = self._jump(commit, account, steps[False], players=False)
        assert full
        seen = for_players(self.book, account, cast)
        if not self._veil:
            return full, self._jump(commit, seen, steps[True], players=True)
        parting = Divergence(self.history, commit.seq)
        full.story = self._past_story(parting, before, after, players=False)
        story = story_changes(*self._as_players_read_it_then(parting, before, after))
        shown = self._jump(commit, seen, steps[True], players=True, noticed=story != StoryChanges())
        if not shown and self._rewrites_their_past(commit, before):
            shown = self._jump(commit, seen, [], players=True, noticed=True)
        if shown:
            shown.story = story
        return full, shown

    def past(
        self, commit: AnyCommit, before: AnyState, after: AnyState, players: bool, noticed: bool = False
    ) -> AnyCommitFrame | None:
        """Without `story`, which only `log` works out. A `noticed` jump always has a frame."""
        cast, frame = self.around(commit.seq, before, after, players), None
        account = self.tell(commit.events[1:] if commit.base else commit.events, cast, players)
        if commit.base:
            frame = self._jump(commit, account, self._retell(commit, (players,))[players], players, noticed)
        elif account.events or account.changes or not players:
            frame = _frame(commit, account, cast if players else None)
        return (
            for_seat(commit, frame, own_prompts(*cast.states), self._plays)
            if players and self._plays
            else frame
        )

    def log(self, players: bool, after: int = 0) -> Iterator[tuple[AnyCommit, AnyCommitFrame]]:
        """Each later commit that the audience may see, oldest first."""
        for commit, before, state in self.history.walk(after):
            story, noticed = None, False
            if commit.base:
                story = self._past_story(Divergence(self.history, commit.seq), before, state, players, after)
                noticed = story != StoryChanges()
            if frame := self.past(commit, before, state, players, noticed):
                frame.story = story
                yield commit, frame

    def story(self, players: bool, after: int = 0) -> Iterator[StepText]:
        """Each later step that stands and that has words for the audience, as it now reads."""
        live, tell = self.history.live, self._teller(players)
        for step, before, state in live.play(after + 1):
            if text := tell(live.tip, step.seq, (step.events, before, state)):
                yield StepText(step.seq, text)

    def around(self, seq: int, before: AnyState, after: AnyState, players: bool) -> Cast:
        """The actors around a commit, as an audience may now know of them."""
        if not (players and self._veil):
            return Cast(before, after)
        over = self._veil.over
        return Cast(over(before, seq - 1, seq - 1), over(after, seq, seq), partial(self._stands, seq))

    def around_step(self, tip: int, step: int, before: AnyState, after: AnyState, players: bool) -> Cast:
        """The same for a step in the version that the branch to `tip` has."""
        if not (players and self._veil):
            return Cast(before, after)
        over = self._veil.over
        return Cast(over(before, tip, step - 1), over(after, tip, step), partial(self._stands, step))

    def _stands(self, step: int, event: Event) -> bool:
        version = self.history.live.version(step)
        return bool(version and event in version.step.events)

    def account(self, tip: int, step: int, played: Played, players: bool) -> Account:
        events, before, after = played
        return self.tell(events, self.around_step(tip, step, before, after, players), players)

    def text(self, tip: int, step: int, played: Played, players: bool) -> list[str]:
        events, before, after = played
        return text_for(self.book, events, self.around_step(tip, step, before, after, players), players)

    def tell(self, events: list[Event], cast: Cast, players: bool) -> Account:
        full = for_gm(self.book, events, cast)
        return for_players(self.book, full, cast) if players else full

    def _jump(
        self,
        commit: AnyCommit,
        account: Account,
        steps: list[Retold[Event]],
        players: bool,
        noticed: bool = False,
    ) -> AnyCommitFrame | None:
        event, who = commit.events[0], commit.by.name
        if isinstance(event, Rewound):
            subject = self._subject(event.step, players) if players or event.how != "rewind" else None
            text, noticed = [_rewound(who, event, subject, players)], noticed or subject is not None
        else:
            text, noticed = _amended(who, event, steps, players), noticed or bool(steps)
        if players and not noticed and not account.changes:
            return None
        events = [event, *account.events]
        return CommitFrame(
            commit.seq, commit.at, commit.by, events, text + account.text, account.changes, steps
        )

    def _teller(self, players: bool) -> Teller:
        return partial(self.text, players=players)

    def _at(self, seq: int, state: AnyState) -> "CommitProjector":
        return self if seq == self.history.seq else CommitProjector(self.book, self.history.up_to(seq, state))

    def _as_players_read_it_then(
        self, parting: Divergence, before: AnyState, after: AnyState
    ) -> tuple[list[Reading] | None, int]:
        """Also where to read again from. That is never a hidden actor's arrival, which is a secret."""
        then, now = self._at(parting.jump - 1, before), self._at(parting.jump, after)
        assert then._veil
        assert now._veil
        recast = parting.first_recast(then._veil, now._veil, before, after)
        readings = parting.compare(then._teller(players=True), now._teller(players=True), recast)
        return readings, 0 if recast else parting.after

    def _past_story(
        self, parting: Divergence, before: AnyState, after: AnyState, players: bool, held: int = 0
    ) -> StoryChanges:
        """For a reader who has the story up to `held` as it was told then, and the rest from this log."""
        tell = self._teller(players)
        readings = parting.compare(tell, tell)
        if not (players and held):
            return story_changes(readings, parting.after)
        # Their log has lost whoever has no place in the story, but this reader may still hold those steps.
        live, reread_after = self._as_players_read_it_then(parting, before, after)
        if readings is None or live is None:
            return story_changes(None, reread_after)
        named = {reading[0]: reading for reading in readings}
        for seq, was, _ in live:
            if seq <= held:
                named[seq] = seq, was or named.get(seq, (seq, was))[1], parting.read(tell, seq)
        return story_changes(sorted(named.values()), reread_after)

    def _rewrites_their_past(self, jump: AnyCommit, before: AnyState) -> bool:
        """As when it takes back the arrival of one who has left. Their pages must then read it again."""
        earlier, tip = self._at(jump.seq - 1, before), jump.seq - 1
        if isinstance(event := jump.events[0], Rewound):
            return event.how != "redo" and earlier._subject(event.step, players=True) is not None
        return any(
            earlier.text(tip, seq, then, players=True) != self.text(tip, seq, then, players=True)
            for seq, then, _ in _differences(self.history, jump)
        )

    def headline(self, seq: int) -> str:
        """Of a commit, for a GM."""
        frame = self._subject(seq, players=False)
        return frame.headline or frame.text[0] if frame and frame.text else f"step {seq}"

    def _subject(self, seq: int, players: bool) -> AnyCommitFrame | None:
        if not seq:
            return None
        history = self.history
        return self.past(history.commit(seq), history.state_at(seq - 1), history.state_at(seq), players)

    def _retell(self, jump: AnyCommit, audiences: tuple[bool, ...]) -> dict[bool, list[Retold[Event]]]:
        """For each audience, the steps that read differently after an amend."""
        retold: dict[bool, list[Retold[Event]]] = {players: [] for players in audiences}
        for seq, then, now in _differences(self.history, jump) if jump.is_amend else ():
            for players, steps in retold.items():
                old, new = (
                    self.account(jump.seq - 1, seq, then, players),
                    self.account(jump.seq, seq, now, players),
                )
                if old.text != new.text:
                    steps.append(Retold(seq, new.events, new.text, old.text))
        return retold


def _differences(history: History, amend: AnyCommit) -> Iterator[tuple[int, Played, Played]]:
    """Each changed step's seq, then its events with the states around them: before the amend, and after."""
    amended: Amended = amend.events[0]
    revised: dict[int, list[Event]] = {amended.seq: []} if amended.struck else {}
    revised |= {step.seq: step.events for step in amend.replayed}
    if not revised:
        return
    then = now = history.start_of(amend.seq)
    for version in Branch(history, amend.seq - 1).steps(amended.seq, max(revised)):
        seq, old = version.step.seq, version.step.events
        new = revised.get(seq, old)
        then_after, now_after = evolve(then, old), evolve(now, new)
        if old != new:
            yield seq, (old, then, then_after), (new, now, now_after)
        then, now = then_after, now_after


def _frame(commit: AnyCommit, account: Account, players: Cast | None = None) -> AnyCommitFrame:
    """`players` is their cast, if the frame is theirs. They hear only of real dice that a player entered."""
    frame = CommitFrame(commit.seq, commit.at, commit.by, account.events, account.text, account.changes)
    if len(frame.text) > 1:
        frame.headline = headline(account, frame.text[0])
    for die in commit.dice:
        if die.entered and (not players or (commit.player and players.is_open(die.actor))):
            frame.real_dice.append(die.face)
    return frame


def _step(seq: int, players: bool) -> str:
    """Players are told no numbers, since the gaps between them would count the GM's secret steps."""
    return "a step" if players else f"step {seq}"


def _rewound(who: str, event: Rewound, subject: AnyCommitFrame | None, players: bool) -> str:
    if event.how == "rewind" and players:
        return f"{who} rewinds the game."
    if event.how == "rewind":
        return f"{who} rewinds to step {event.to}." if event.to else f"{who} rewinds to the start."
    opening = f"{who} {'undoes' if event.how == 'undo' else 'redoes'} {_step(event.step, players)}"
    return f"{opening}: {subject.headline or subject.text[0]}" if subject and subject.text else f"{opening}."


def _amended(who: str, event: Amended, steps: list[Retold[Event]], players: bool) -> list[str]:
    text = [f"{who} {'strikes' if event.struck else 'corrects'} {_step(event.seq, players)}."]
    for step in steps:
        name = _step(step.seq, players).capitalize()
        text.append(
            f"{name} now reads: {' '.join(step.text)}"
            if step.text
            else f"{name} no longer happens: {step.was[0]}"
        )
    return text
