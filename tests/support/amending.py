"""Amends for a table that an earlier release stored."""


def amend_each_step(gm):
    """To itself, which changes nothing; then strike it, which an undo takes back."""
    played = gm.state()
    steps = [entry for entry in gm.get("/audit", limit=1000)["commits"] if entry.get("amendable")]
    changed = 0
    for entry in steps[:: 1 + len(steps) // 12]:
        gm.do("amend", seq=entry["seq"], command=entry.get("now", entry)["command"])
        assert gm.state() == played
        gm.do("amend", seq=entry["seq"], strike=True)
        changed += gm.state() != played
        gm.do("undo")
        assert gm.state() == played
    assert changed
