"""A table's turn passes on in order, whoever gives up waiting for it."""

import asyncio

import pytest

from scarlog.server.turn import Turn


async def test_a_long_line_of_jobs_that_end_at_once_runs_in_order_and_lets_others_in():
    turn, done = Turn(), []
    async with turn:
        for number in range(5000):
            turn.take(lambda number=number: (done.append(number), turn.release()))
    await asyncio.sleep(0)
    assert done == [0]
    async with turn:
        assert done == list(range(5000))


@pytest.mark.parametrize("passes_of_the_loop", [0, 1])
async def test_a_waiter_that_is_cancelled_as_its_turn_comes_passes_it_on(passes_of_the_loop):
    turn, done = Turn(), []

    async def job(name):
        async with turn:
            done.append(name)

    async with turn:
        cancelled, patient = asyncio.create_task(job("cancelled")), asyncio.create_task(job("patient"))
        await asyncio.sleep(0)
    for _ in range(passes_of_the_loop):
        await asyncio.sleep(0)
    cancelled.cancel()
    await asyncio.wait_for(patient, 10)
    assert done == ["patient"]
