"""The laws of an amend, tried on whole evenings of each game."""

import copy
import random

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import rule
from msgspec.structs import replace

from scarlog.domain.history import History
from scarlog.domain.turns import TurnBegan
from tests.support.campaign import ALL_GAMES
from tests.support.evening import Evening, attempt, places, randoms, run
from tests.support.table import plain

OVERRIDES = {"set_box": "track", "add_mark": "track", "set_stats": "stats"}


def outcome(table):
    """All that has happened, and where it has left the table."""
    return table.head.state, {seq: (step.events, step.dropped) for seq, step in table.steps().items()}


def blows(table):
    """The first die of each save and recovery check, by the step that called for it and the actor."""
    return {
        (die.prompt or f"{seq}:{die.actor}", die.purpose): die.face
        for seq, step in reversed(table.steps().items())
        for die in reversed(step.dice)
        if die.purpose in ("save", "recovery", "reroll", "check", "dying", "death", "concentration")
    }


class Laws(Evening):
    def a_step(self, place):
        return self.pick(self.table.steps().values(), place)

    @rule(place=places, rng=randoms, strike=st.booleans())
    def the_gm_corrects(self, place, rng, strike):
        if not (step := self.a_step(place)):
            return
        amend = {"type": "amend", "seq": step.seq, "strike": True} if strike else self.a_correction(step, rng)
        before, other_node = self.table.fork(), self.table.fork()
        other_node.chance, other_node.log.snapshots = random.Random(rng.random()).randrange, {}
        preview = attempt(other_node, amend)
        assert self.send(amend) == preview, "the preview is the result"
        if preview:
            self.rolls_and_choices_stay_with_their_blows(before, step, amend)
            self.only_what_differs_is_stored(before, step)
            self.players_end_only_their_own_turns()
            self.overrides_change_only_what_they_name()
            undone = self.table.fork()
            undone.send("undo")
            assert outcome(undone) == outcome(before)

    @rule(place=places, with_dice=st.booleans())
    def a_step_corrected_to_itself_changes_nothing(self, place, with_dice):
        if not (step := self.a_step(place)):
            return
        dice, first_blow = {}, {}
        for die in step.dice if with_dice else ():
            if (
                die.purpose in self.table.book.game.purposes
                and first_blow.setdefault((die.actor, die.purpose), die.prompt) == die.prompt
            ):
                dice.setdefault(die.actor, {}).setdefault(die.purpose, []).append(die.face)
        twin = self.table.fork()
        twin.played = {"rex", "spy"}  # even if the seats have changed since
        frame = twin.send("amend", seq=step.seq, command=self.command_of(step), dice=dice)
        assert (frame["changes"], outcome(twin)) == ({}, outcome(self.table))

    @rule(place=places, rng=randoms)
    def correcting_twice_equals_correcting_once(self, place, rng):
        if not (step := self.a_step(place)):
            return
        first, second = self.a_correction(step, rng), self.a_correction(step, rng)
        # A die that was entered stands, so it is part of the second version.
        second["dice"] = {
            id: first["dice"].get(id, {}) | second["dice"].get(id, {})
            for id in first["dice"] | second["dice"]
        }
        if step.dropped and second["command"] == self.command_of(step):
            return  # to leave a dropped step as it is passes, but to correct a step into one is refused
        once, twice = self.table.fork(), self.table.fork()
        if attempt(twice, first):
            assert bool(attempt(once, second)) == bool(done := attempt(twice, second))
            assert not done or without_marks(outcome(twice)) == without_marks(outcome(once))

    @rule(place=places, rng=randoms)
    def a_correction_that_is_put_back_changes_nothing(self, place, rng):
        if not (step := self.a_step(place)) or step.dropped:
            return
        twin = self.table.fork()
        if attempt(twin, self.a_correction(step, rng) | {"dice": None}):
            twin.send("amend", seq=step.seq, command=self.command_of(step))
            assert outcome(twin) == outcome(self.table)

    @rule()
    def a_mended_typo_changes_nothing_else(self):
        steps, twin = self.table.steps(), self.table.fork()
        step = next(iter(steps.values()), None)
        if not step or step.dropped or (command := self.command_of(step))["type"] != "add_actor":
            return
        twin.played = set()  # each step is played again as it was sent, whoever sits at the table now
        frame = twin.send("amend", seq=step.seq, command=command | {"name": "Typo"})
        assert [event["type"] for event in frame["events"]] == ["amended"]
        mended = str(plain(outcome(twin))).replace("Typo", command["name"])
        assert mended == str(plain(outcome(self.table)))

    def rolls_and_choices_stay_with_their_blows(self, before, corrected, amend):
        was, now = blows(before), blows(self.table)
        its_own = {(die.prompt or f"{corrected.seq}:{die.actor}") for die in corrected.dice}
        changed = its_own | {f"{corrected.seq}:{id}" for id in amend.get("dice") or ()}
        recorded = {
            (die.prompt or f"{seq}:{die.actor}", die.purpose)
            for seq, step in before.steps().items()
            for die in step.own_dice()
        }
        for key in was.keys() & now.keys() & recorded:
            assert was[key] == now[key] or (key[0] in changed and (amend.get("dice") or amend.get("strike")))

        history = self.table.history()
        kinds = {
            "save": "save check dying death concentration",
            "recover": "recovery",
            "keep": "reroll",
            "reroll": "reroll",
            "allocate": "allocate",
        }
        for step, state, _ in history.live.play(corrected.seq):
            command = self.command_of(step)
            if (prompt := state.prompts.get(command.get("prompt"))) and step.dropped:
                assert prompt.__struct_config__.tag not in kinds[command["type"]], "its blow still happens"

    def only_what_differs_is_stored(self, before, corrected):
        old = before.steps()
        for step in self.table.head.commit.replayed:
            same = (step.events, step.dropped) == (old[step.seq].events, old[step.seq].dropped)
            assert step.seq == corrected.seq or not same
        log = copy.copy(self.table.log)
        log.snapshots = {}
        assert History(self.table.book.game, log, self.table.seq).head.state == self.table.head.state

    def players_end_only_their_own_turns(self):
        history = self.table.history()
        for step, before, after in history.live.play(1):
            as_sent = step.player and step.events and step.command == history.commit(step.seq).command
            if as_sent and self.command_of(step)["type"] == "next_turn" and after.scene.turn:
                turns = [
                    before.scene.turn,
                    *(each.actor for each in step.events if isinstance(each, TurnBegan)),
                ]
                assert turns[-2] in step.player

    def overrides_change_only_what_they_name(self):
        history = self.table.history()
        for step, before, after in history.live.play(1):
            command = self.command_of(step)
            if (field := OVERRIDES.get(command["type"])) and not step.dropped:
                old, new = (state.actors[command["actor"]] for state in (before, after))
                assert replace(new, **{field: getattr(old, field)}) == old
                parts = [
                    dict(enumerate(each.track, 1)) if field == "track" else each.stats for each in (old, new)
                ]
                assert {part for part in parts[0] if parts[0][part] != parts[1][part]} <= set(
                    command.get("stats") or [command["row"]]
                )


def without_marks(found):
    """A die that is typed in again at the face that it shows may or may not count as entered."""
    return str(plain(found)).replace("'entered': True", "'entered': False")


@pytest.mark.parametrize("rules", ALL_GAMES)
def test_the_laws_hold(rules):
    run(Laws, rules)
