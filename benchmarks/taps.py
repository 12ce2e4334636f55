"""From a tap to its paint, at a small table and at the largest: `python -m benchmarks.taps`.

Each figure is a median, in milliseconds, by the page's own clock. A slow phone has a quarter of the CPU.
"""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright
from tabulate import tabulate

from benchmarks import workload
from benchmarks.process import scratch_folder
from tests.browser.device import launch, link
from tests.support.server import Seat, Server

ACTORS = (8, 500)
TAPS = 9
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}

_TAP = """async ([button, shown, typed]) => {
  const count = () => document.querySelector(shown)?.outerHTML;
  const [before, start] = [count(), performance.now()];
  if (typed) Object.assign(button, { value: typed }).dispatchEvent(new Event("input"));
  else button.click();
  await new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (count() === before) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(resolve));  // once it is painted
    });
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  });
  return performance.now() - start;
}"""


def _tap(page: Page, selector: str, shown: str, typed: str = "") -> float:
    page.wait_for_timeout(400)  # past the guard against double taps
    return float(page.evaluate(_TAP, [page.wait_for_selector(selector, state="attached"), shown, typed]))


def _table(server: Server, actors: int) -> Seat:
    gm = server.new_table()
    gm.add("chen", **workload.SHEET)
    foes = [
        {"type": "add_actor", "actor": f"foe-{n}", "name": f"Foe {n}", "kind": "villain", "sheet": {}}
        for n in range(1, actors)
    ]
    for first in range(0, len(foes), 100):
        gm.do("add_actors", actors=foes[first : first + 100])
    gm.do("start_combat")
    return gm


def _open(browser: Browser, seat: Seat, viewport: dict[str, int], slower: int) -> Page:
    page = browser.new_page(viewport=viewport)
    page.goto(link(seat))
    page.wait_for_selector("[data-actor]")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slower})
    return page


def _running_a_fight(page: Page) -> Iterator[tuple[str, float]]:
    for number in range(TAPS):
        yield "Next turn", _tap(page, ".scene .gold", ".scene h2")
        yield "Undo", _tap(page, "[data-way=undo]", ".scene h2")
        page.keyboard.press("/")
        yield "a typed hit's preview", _tap(page, "input.command", "#readings", f"chen f{1 + number % 7} 5")
        page.keyboard.press("Escape")


def main() -> None:
    times: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    with scratch_folder() as folder, Server(folder / "scarlog.db") as server, sync_playwright() as tools:
        browser = launch(tools)
        for actors in ACTORS:
            gm = _table(server, actors)
            for who, seat, viewport, slower in (
                ("GM", gm, LAPTOP, 1),
                ("slow phone", gm.seat("player", "chen"), PHONE, 4),
            ):
                with _open(browser, seat, viewport, slower) as page:
                    for number in range(TAPS):
                        if seat is not gm:
                            times[f"{who}: Attack"][actors].append(
                                _tap(page, ".dock .answers .primary", ".dock")
                            )
                        target = f"[aria-label='Target: Foe {1 + number % 7}']"
                        times[f"{who}: a target"][actors].append(_tap(page, target, ".attack .who"))
                        times[f"{who}: Hit"][actors].append(_tap(page, ".attack .go .primary", ".entry"))
                    for feature, milliseconds in _running_a_fight(page) if seat is gm else ():
                        times[f"GM: {feature}"][actors].append(milliseconds)
    medians = {name: [median(each[size]) for size in ACTORS] for name, each in times.items()}
    rows = [(name, few, many, many / few) for name, (few, many) in medians.items()]
    print(tabulate(rows, ["ms", *(f"{size} actors" for size in ACTORS), "ratio"], "github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
