"""A laptop or a phone, used as a person would: by the names of things on the screen."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
DROP = """text => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "cast.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
BETWEEN_TAPS = 400  # milliseconds


def expect(subject):
    from playwright.sync_api import expect  # late, so that a machine without Playwright can skip

    return expect(subject)


def launch(playwright, program="chromium"):
    # An emulated GPU, and an address bar that nobody sees, would take more time than the pages do.
    spared = [
        "--disable-gpu",
        "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI",
    ]
    return playwright.chromium.launch(executable_path=shutil.which(program), args=spared)


def link(seat):
    return f"{seat.server.url}/join#{seat.token}"


class Device:
    def __init__(self, chromium, phone=False, dark=False, size=None):
        kind = PHONE if phone else LAPTOP
        self.context = chromium.new_context(
            **kind | ({"viewport": dict(zip(("width", "height"), size, strict=True))} if size else {}),
            color_scheme="dark" if dark else "light",
            reduced_motion="reduce",
        )
        self.context.set_default_timeout(20_000)
        self.context.clock.install()
        self.context.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        self.context.on("weberror", lambda error: self.errors.append(error.error.stack))
        self.page = self.context.new_page()
        self.phone, self.taps, self.errors = phone, 0, []

    def visit(self, url):
        self.page.goto(url if isinstance(url, str) else link(url))
        return self

    @property
    def front(self):
        """The open dialog, or else the page."""
        return self.page.locator("dialog[open], body:not(:has(dialog[open]))")

    def button(self, name, within=None):
        return (within or self.front).get_by_role("button", name=name, exact=True)

    def tap(self, *names, within=None):
        for name in names:
            button = self.button(name, within)
            button.wait_for()
            self.page.clock.run_for(BETWEEN_TAPS)
            button.tap() if self.phone else button.click()
            self.taps += 1

    def drop(self, text):
        self.page.evaluate(DROP, text)

    def freeze(self):
        self.page.clock.pause_at(self.page.evaluate("Date.now()") / 1000 + 60)

    def field(self, label):
        name = re.compile(f"^{re.escape(label)}$")
        return (
            self.front.locator("label")
            .filter(has=self.page.get_by_text(name))
            .locator("input, select, textarea")
        )

    def fill(self, values):
        for label, value in values.items():
            field = self.field(label)
            if isinstance(value, bool):
                field.and_(self.page.locator("input")).set_checked(value)
            elif field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(label=value)
            else:
                field.fill(str(value))

    def submit(self, verb, values=None):
        """Fill in the open dialog, send it, and see it close."""
        self.fill(values or {})
        self.tap(verb)
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def card(self, name):
        return self.page.get_by_role("article", name=name, exact=True)

    def sees(self, text):
        expect(self.front.get_by_text(text).filter(visible=True).first).to_be_visible()

    def sees_track(self, name, marks):
        """`marks` has one of `X`, `/` and `.` for each box."""
        words = {"X": "lethal", "/": "non-lethal", ".": "empty"}
        for index, mark in enumerate(marks.replace(" ", "")):
            box = self.card(name).get_by_role("group", name="Damage track").locator("[aria-label]").nth(index)
            expect(box).to_have_accessible_name(re.compile(f": {words[mark]}$"))

    def sees_stats(self, name, **stats):
        for stat, value in stats.items():
            expect(self.card(name)).to_contain_text(f"{stat.title()} {value}/".replace("-", "\N{MINUS SIGN}"))

    def download(self, name):
        with self.page.expect_download() as download:
            self.tap(name)
        return download.value

    @contextmanager
    def failing_requests(self):
        """Chromium logs each refused or failed request by itself. Any other error still counts."""
        yield
        noise = ("WebSocket connection to", "Failed to load resource")
        self.errors[:] = [error for error in self.errors if not error.startswith(noise)]

    def check_access(self):
        """axe finds nothing serious, and nothing is wider than the screen."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text(encoding="utf-8"))
        found = self.page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        flaws = [f"{node['html']}: {node['failureSummary']}" for each in serious for node in each["nodes"]]
        assert not flaws, "\n".join(flaws)
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]
