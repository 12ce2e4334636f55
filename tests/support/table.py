"""A table with no server: the real rules and projections over a log that is kept in a list."""

import copy
import random
from datetime import UTC, datetime, timedelta

import msgspec

from scarlog.domain.commit import Head
from scarlog.domain.decide import DecisionContext, decide, encode_commit
from scarlog.domain.history import History
from scarlog.domain.landmarks import landmarks_of
from scarlog.domain.seats import Seat
from scarlog.domain.snapshots import SNAPSHOT_EVERY, Snapshot
from scarlog.domain.values import decode
from scarlog.projections.audience import state_view
from scarlog.projections.commits import CommitProjector
from scarlog.projections.rulebook import rulebook

GM = Seat("gm", "GM", "gm")


def plain(value):
    """As a client would read it."""
    return msgspec.json.decode(msgspec.json.encode(value))


def player(*actors):
    return Seat(f"seat-of-{actors[0]}", "Player", "player", actors)


class MemoryLog:
    is_writable = True

    def __init__(self):
        self.stored, self.snapshots, self.marks = [], {}, []

    def add(self, game, head, previous):
        self.stored.append(encode_commit(game, head.commit))
        self.marks += [(kind, head.seq) for kind in landmarks_of(head.commit, previous)]
        if head.start or head.seq % SNAPSHOT_EVERY == 0:
            self.snapshots[head.seq] = game.snapshots.encode(head.seq, Snapshot(head.state, head.start))

    def keep_snapshots(self, rebuilt):
        self.snapshots = self.snapshots | dict(rebuilt)
        return True

    def page(self, after, upto):
        return self.stored[after:upto]

    def last_snapshot(self, upto):
        return max((each for each in self.snapshots.items() if each[0] <= upto), default=None)

    def landmarks(self, kind, after, upto):
        return [self.stored[seq - 1] for each, seq in self.marks if each == kind and after < seq <= upto]


class Table:
    def __init__(self, rules="dino-pirates", seed=0, played=()):
        self.book = rulebook(rules) if isinstance(rules, str) else rules
        self.log = MemoryLog()
        self.head = Head(self.book.game.new_state())
        self.chance = random.Random(seed).randrange
        self.played = set(played)
        self.now = datetime(2027, 1, 2, 19, tzinfo=UTC)
        self.told_players = None  # the players' frame for the last commit, if they got one

    def send(self, type, *, seat=GM, dice=None, **fields):
        """Play one command, and give the GM's commit frame. A refusal is raised."""
        frame = {"id": f"c{self.seq + 1}", "command": {"type": type, **fields}, "dice": dice or {}}
        request = decode(self.book.game.requests, msgspec.json.encode(frame))
        history, before = self.history(), self.head
        context = DecisionContext(seat, self.now, self.chance, self.played)
        head = decide(self.book.game, before, request, context, history)
        if head.commit.base:
            history = history.with_jump(head, encode_commit(self.book.game, head.commit))
        full, shown = CommitProjector(self.book, history).live(head.commit, before.state, head.state)
        self.log.add(self.book.game, head, before.commit)
        self.head, self.told_players = head, plain(shown)
        self.now += timedelta(seconds=10)
        return plain(full)

    def add(self, id, kind="hero", visibility=None, **sheet):
        return self.send(
            "add_actor", actor=id, name=id.title(), kind=kind, visibility=visibility, sheet=sheet
        )

    @property
    def seq(self):
        return self.head.seq

    def fork(self):
        """A copy that can be played on without changing this one."""
        twin = copy.copy(self)
        twin.log = copy.copy(self.log)
        twin.log.__dict__ = {name: copy.copy(part) for name, part in vars(self.log).items()}
        return twin

    def history(self):
        return History(self.book.game, self.log, self.seq, self.head.state)

    def standing(self, seq):
        """A step as it now stands."""
        history = self.history()
        return history.live.version(seq).step

    def steps(self):
        history = self.history()
        return {version.step.seq: version.step for version in history.live.steps(1)}

    def projector(self, plays=()):
        return CommitProjector(self.book, self.history(), plays)

    def state(self, players=False, plays=()):
        return plain(state_view(self.book, self.head.state, players, plays))

    def __getitem__(self, actor):
        return self.state()["actors"][actor]

    def prompts(self):
        return list(self.state()["prompts"].values())
