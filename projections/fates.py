"""What became of a commit: whether it still stands, and if not, what undid or replaced it."""

from bisect import bisect_right
from typing import Literal

from msgspec import Struct

from scarlog.domain.commit import AnyCommit, AnyStep
from scarlog.domain.history import History

Status = Literal["live", "undone", "replaced"]


class Version(Struct, frozen=True):
    """A step as one branch has it."""

    step: AnyStep
    amend: int | None = None  # the amend that last changed it
    index: int = 0  # its place among that amend's steps


Branch = dict[int, Version]
"""Those of the commits in question that lie on a branch, by seq."""


class Fates:
    """The fates of a few commits, found by following only the jumps that can bear on them."""

    def __init__(self, history: History, commits: dict[int, AnyCommit]) -> None:
        self._commits = commits
        self._played = [seq for seq, commit in commits.items() if not commit.base and not commit.cursor]
        self._jumps = [0]
        self._after_jump: dict[int, Branch] = {0: {}}
        self._amends: dict[int, tuple[Branch, list[tuple[int, Version]]]] = {}
        self.ended: dict[int, tuple[Status, int]] = {}  # the last time that each left the live branch
        settled = max(commits, default=0)  # a jump that stays on the far side of this seq changes nothing
        for jump in history.jumps(after=min(commits, default=history.seq + 1) - 1):
            if jump.base.seq < settled or (jump.base.seq == settled and jump.base.kept is not None):
                self._follow(history.commit(jump.seq))
                settled = max(settled, jump.seq)
        self.standing = self._branch(history.seq)

    def _follow(self, jump: AnyCommit) -> None:
        assert jump.base
        left, branch = self._branch(jump.seq - 1), self._branch(jump.base.seq, jump.base.kept)
        if not jump.cursor:
            self._amends[jump.seq] = (branch, self._replayed(jump, left))
            # An amend stands until a rewind leaves it behind, even if a later one plays its steps again.
            amends = {seq: version for seq, version in left.items() if self._commits[seq].base}
            branch = self._branch(jump.seq, kept=len(jump.replayed)) | amends
            if jump.seq in self._commits:
                branch[jump.seq] = Version(jump)
        if branch is not left:
            for seq in left.keys() - branch.keys():
                self.ended[seq] = ("undone" if jump.cursor else "replaced", jump.seq)
        self._jumps.append(jump.seq)
        self._after_jump[jump.seq] = branch

    def _replayed(self, amend: AnyCommit, left: Branch) -> list[tuple[int, Version]]:
        versions = []
        for index, step in enumerate(amend.replayed):
            if old := left.get(step.seq):
                same = old.step.events == step.events and old.step.command == step.command
                versions.append((index, old if same else Version(step, amend.seq, index)))
        return versions

    def _branch(self, seq: int, kept: int | None = None) -> Branch:
        if kept is not None and seq in self._amends:
            base, replayed = self._amends[seq]
            return base | {version.step.seq: version for index, version in replayed if index < kept}
        jump = self._jumps[bisect_right(self._jumps, seq) - 1]
        since = self._played[bisect_right(self._played, jump) : bisect_right(self._played, seq)]
        branch = self._after_jump[jump]
        return branch | {each: Version(self._commits[each]) for each in since} if since else branch
