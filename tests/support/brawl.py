"""The games on the docs page, installed from outside the package."""

import re
import sys
import tomllib
from pathlib import Path
from types import ModuleType

PAGE = (Path(__file__).parents[2] / "docs" / "adding-a-game.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


SOURCE, SKIRMISH, UPCASTER = blocks("python")


def install(site, source=SOURCE, name="brawl"):
    """The files that pip would install."""
    (site / f"{name}.py").write_text(source)
    ((group, entries),) = tomllib.loads(blocks("toml")[0].replace("brawl", name))["project"][
        "entry-points"
    ].items()
    (info := site / f"{name}-1.dist-info").mkdir(exist_ok=True)
    (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[{group}]\n{name} = {entries[name]}\n")


def load(source):
    """Its rulebook, in this process."""
    module = ModuleType(f"game_{len(sys.modules)}")
    sys.modules[module.__name__] = module
    exec(source, vars(module))
    return module.RULEBOOK
