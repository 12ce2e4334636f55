"""Dice notation, such as `2d6+3`. Only sums are read, since each die must be a recorded one of its own."""

import re
from typing import Annotated

from msgspec import Meta, Struct

from scarlog.domain.errors import Invalid, TooLarge
from scarlog.domain.play import AnyPlay
from scarlog.domain.values import MAX_DICE, MAX_NUMBER, MAX_SIDES

Formula = Annotated[str, Meta(max_length=100)]

MOST_DICE = MAX_DICE // 2  # so that all can still be entered when they are doubled

_TERM = re.compile(r"([+-]) *(?:(\d*)d(\d+)|(\d+)) *", re.ASCII)


class Total(Struct, frozen=True, omit_defaults=True):
    points: int
    roll: str | None = None
    faces: list[int] = []


def terms(formula: str) -> list[tuple[int, int, int]]:
    """The sign, number and sides of each. A plain number has 0 sides."""
    text = "+" + formula.strip().lower().replace("\N{MINUS SIGN}", "-").removeprefix("+")
    found = [
        (int(f"{sign}1"), int(plain or count or 1), int(sides or 0))
        for sign, count, sides, plain in _TERM.findall(text)
    ]
    if _TERM.sub("", text) or re.search(r"d0+(?!\d)", text):
        raise Invalid(f"`roll` takes dice and numbers that are added up, such as 2d6+3, and not {formula!r}.")
    if sum(number for _, number, sides in found if sides) > MOST_DICE or any(
        sides > MAX_SIDES or number > MAX_NUMBER for _, number, sides in found
    ):
        raise TooLarge(
            f"A `roll` has at most {MOST_DICE} dice of {MAX_SIDES:,} sides, and numbers to {MAX_NUMBER}."
        )
    return found


def roll_formula(play: AnyPlay, actor: str, purpose: str, formula: str, times: int = 1) -> Total:
    """`times` multiplies the number of dice. The total is never below 0."""
    points, faces = 0, []
    for sign, number, sides in terms(formula):
        fell = (
            [die.face for die in play.dice.roll_many(actor, purpose, number * times, sides)] if sides else []
        )
        points += sign * (sum(fell) if sides else number)
        faces += fell
    return Total(max(points, 0), "".join(formula.lower().split()), faces)
