"""Places in the order, for games that roll for them."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from scarlog.domain.errors import Invalid
from scarlog.domain.play import AnyPlay
from scarlog.domain.turns import OrderSet, Place
from scarlog.domain.values import MAX_ACTORS, Ask, Id, Name

TIEBREAK_SIDES = 1000  # so that one roll all but always settles it

Groups = Annotated[
    dict[Name, Annotated[list[Id], Meta(max_length=MAX_ACTORS)]],
    Ask("Group {}", group="Roll once for a group", folded=True, keys=("1", "2")),
]


def take_rolled_places(
    play: AnyPlay, ids: list[str], roll: Callable[[str], Place], groups: Groups | None = None
) -> None:
    """The first of each group rolls for all of it. The higher total goes first, then the higher bonus."""
    parties = _parties(play, ids, groups or {})
    order, rolled = list(play.state.scene.order), [roll(party[0]) for party in parties]
    sharing = Counter((place.total, place.bonus) for place in (*order, *rolled))
    tied = {(place.total, place.bonus) for place in rolled if sharing[place.total, place.bonus] > 1}
    for places in (order, rolled):
        for index, place in enumerate(places):
            if (place.total, place.bonus) in tied and not place.tiebreak:
                face = play.dice.roll(place.actor, "tiebreak", sides=TIEBREAK_SIDES).face
                places[index] = replace(place, tiebreak=face)
    # The GM may have moved some, so the order is not sorted again.
    ranks = sorted(map(_rank, order))
    for party, place in zip(parties, rolled, strict=True):
        index = bisect_right(ranks, _rank(place))
        ranks[index:index] = [_rank(place)] * len(party)
        order[index:index] = [replace(place, actor=id) for id in party]
    play.emit(OrderSet(tuple(order)))


def _parties(play: AnyPlay, ids: list[str], groups: Groups) -> list[list[str]]:
    fighting = set(ids)
    lists = [[id for id in group if play.actor(id).id in fighting] for group in groups.values()]
    party_of = {id: party for party in lists for id in party}
    if len(party_of) < sum(map(len, lists)):
        raise Invalid("`groups` names an actor twice.")
    return list({party[0]: party for party in (party_of.get(id, [id]) for id in ids)}.values())


def _rank(place: Place) -> tuple[int, int, int]:
    return -place.total, -place.bonus, -place.tiebreak
