"""What became of a commit: whether it still stands, and if not, what undid or replaced it."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import takewhile
from typing import Literal

from scarlog.domain.branch import Branch
from scarlog.domain.history import History

CommitStatus = Literal["live", "undone", "replaced"]


def undone_by(history: History, seqs: Iterable[int]) -> dict[int, int]:
    """For those of these commits that are off the live branch: the rewind that last took each off."""
    left = sorted(seq for seq in seqs if seq not in history.live)
    if not left:
        return {}
    rewinds, after_rewind = [0], {0: frozenset[int]()}

    def on_branch(tip: int) -> frozenset[int]:
        rewind = rewinds[bisect_right(rewinds, tip) - 1]
        return after_rewind[rewind].union(left[bisect_right(left, rewind) : bisect_right(left, tip)])

    undone: dict[int, int] = {}
    settled = left[-1]  # a rewind that stays on the far side of this seq changes nothing
    for jump in history.jumps(left[0], history.seq):
        if jump.rewinds_to is not None and jump.rewinds_to < settled:
            branch = on_branch(jump.rewinds_to)
            undone |= dict.fromkeys(on_branch(jump.seq - 1) - branch, jump.seq)
            rewinds.append(jump.seq)
            after_rewind[jump.seq] = branch
            settled = max(settled, jump.seq)
    return {seq: undone[seq] for seq in left}


def replaced_by(branch: Branch, seq: int) -> int:
    """The amend that gave a revised step its present form. Format 1 copied it into each later one too."""
    holders = branch.holders(seq)
    *_, oldest = takewhile(lambda amend: amend.revised[seq] == holders[0].revised[seq], holders)
    return oldest.seq
