"""Work grows no faster than its job. It is counted in lines run, which a busy machine does not change."""

import sys

from scarlog.projections.dino_pirates.weapons import printed_weapons
from scarlog.projections.offers import correction_form, offers
from tests.projections.test_offers import viewer
from tests.support.spreadsheets import read
from tests.support.table import Table


def lines_run(job):
    lines, earlier = 0, sys.gettrace()

    def trace(frame, event, argument):
        nonlocal lines
        lines += event == "line"
        return trace

    job()  # which fills any caches
    sys.settrace(trace)
    try:
        job()
    finally:
        sys.settrace(earlier)
    return lines


def assert_linear(job_of_size, size):
    assert lines_run(job_of_size(4 * size)) < 5 * lines_run(job_of_size(size))


def test_a_cell_with_many_weapons():
    assert_linear(lambda size: lambda: printed_weapons("+1 (bite), " * size), 400)


def test_a_wide_header_over_short_rows():
    assert_linear(lambda size: lambda: read("name,level" + "," * 10 * size + "\nMoa" * size), 50)


def crowd(size, **sheet):
    table = Table()
    table.send("add_actor", name="Pirate", kind="villain", count=size, sheet=sheet)
    return table


def test_the_correction_of_a_step_with_many_dice():
    def job_of_size(size):
        table = crowd(size)
        before = viewer(table)
        table.send("start_combat")
        return lambda: correction_form(table.book, before, {"type": "start_combat"}, table.head.commit)

    assert_linear(job_of_size, 100)


def test_the_gms_offers_at_a_table_of_healers():
    def job_of_size(size):
        table = crowd(size, healing_bonus=2)
        return lambda: offers(table.book, viewer(table), table.seq)

    assert_linear(job_of_size, 50)
