"""The game on the docs page, installed from outside the package."""

import re
import tomllib
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "adding-a-game.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


SOURCE, UPCASTER = blocks("python")


def install(site, source=SOURCE):
    """The files that pip would install."""
    (site / "brawl.py").write_text(source)
    ((group, entries),) = tomllib.loads(blocks("toml")[0])["project"]["entry-points"].items()
    (site / "brawl-1.dist-info").mkdir(exist_ok=True)
    (site / "brawl-1.dist-info" / "METADATA").write_text("Name: brawl\nVersion: 1\n")
    (site / "brawl-1.dist-info" / "entry_points.txt").write_text(f"[{group}]\nbrawl = {entries['brawl']}\n")
