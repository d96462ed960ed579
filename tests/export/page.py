"""Checks the pages of `export` in Chromium. usage: page.py ANSMITH [FOLDER FOR PICTURES]"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import state
from playwright.sync_api import sync_playwright

PROGRAM = Path(sys.argv[1]).resolve()
TAG = "</title></style><img src=x onerror=alert(1)>"
HOUSE = ["--districts", "134", "--population", "population", "--tolerance", "10%", "--region",
         "county"]
# Each number: its text, its height on the screen, whether its middle is in its own district,
# and whether it runs into another number or the letter of an inset.
NUMBERS = """() => [...document.querySelectorAll(".numbers text")].map(text => {
  const panel = text.closest("svg"), box = text.getBoundingClientRect();
  const own = [...panel.querySelectorAll(".area")].find(area =>
    area.textContent.startsWith(`district ${text.textContent}:`));
  const middle = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
  const crosses = other => {
    const {left, right, top, bottom} = other.getBoundingClientRect();
    return other !== text && left < box.right - 1 && right > box.left + 1
      && top < box.bottom - 1 && bottom > box.top + 1;
  };
  return [text.textContent, text.getScreenCTM().a * text.getAttribute("font-size"),
    own.isPointInFill(middle.matrixTransform(own.getScreenCTM().inverse())),
    [...panel.querySelectorAll(".numbers text, .inset rect")].some(crosses)];
})"""


def ansmith(folder, *words):
    command = [PROGRAM, *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr


def prepare(folder):
    state.write(folder / "state.geojson")
    for seed in "12":
        ansmith(folder, "solve", "districts", "state.geojson", *HOUSE, "--steps", "60", "--seed",
                seed, "-o", f"{seed}.csv")
    tallies = ["--sum", "adults", "--share", "minority/adults", "--votes", "blue,red"]
    ansmith(folder, "export", "districts", "state.geojson", "1.csv", "2.csv", *HOUSE, *tallies,
            "-o", "house")
    ansmith(folder, "gen", "districts", "townships", "-o", "towns.geojson")
    towns = json.loads((folder / "towns.geojson").read_text())
    for own in (feature["properties"] for feature in towns["features"]):
        own[TAG] = own["county"] + TAG
        own["old"] = TAG if own["old"] == 1 else own["old"]
    (folder / "towns.geojson").write_text(json.dumps(towns))
    ansmith(folder, "export", "districts", "towns.geojson", "old", "--population", "population",
            "--tolerance", "1person", "--region", TAG, "--from", "old", "--title", TAG,
            "-o", "tags")


def visit(browser, path, width=1000):
    """The page, which has loaded nothing else and run nothing."""
    page, events = browser.new_page(viewport={"width": width, "height": 900}), []
    page.on("console", lambda message: events.append(message.text))
    page.on("dialog", lambda dialog: events.append(dialog.message))
    page.on("request", lambda request: events.append(request.url))
    page.goto(path.as_uri())
    assert events == [path.as_uri()], events
    assert page.locator("img, script, parsererror").count() == 0
    return page


def check_numbers(page):
    numbers = page.evaluate(NUMBERS)
    assert {text for text, *_ in numbers} == {str(number) for number in range(1, 135)}
    unreadable = [own for own in numbers if own[1] < 10.99 or not own[2] or own[3]]
    assert not unreadable, unreadable
    assert page.locator(".scale").count() == page.locator(".inset").count() + 1 > 1


def check_print(page, name):
    page.emulate_media(media="print")
    wide = page.locator("table, svg[role], pre")
    assert max(wide.evaluate_all("all => all.map(own => own.getBoundingClientRect().width)")) <= 680
    for paper in ["A4", "Letter"]:
        printed = page.pdf(format=paper)
        assert len(re.findall(rb"/Type /Page\b", printed)) <= 20
        for pictures in sys.argv[2:]:
            Path(pictures, f"{name}-{paper}.pdf").write_bytes(printed)


with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    work = Path(scratch)
    prepare(work)
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    chromium = playwright.chromium.launch(executable_path=path)
    for file in ["1/plan.html", "2/map.svg"]:
        check_numbers(visit(chromium, work / "house" / file))
    for file in ["house/1/plan.html", "house/plans.html", "tags/plan.html"]:
        check_print(visit(chromium, work / file), file.replace("/", "-").removesuffix(".html"))
        narrow = visit(chromium, work / file, 375)
        assert narrow.evaluate("document.documentElement.scrollWidth") <= 375
    tags = visit(chromium, work / "tags/plan.html")
    assert tags.locator("h1").inner_text() == tags.title() == TAG
    assert "not valid" in tags.locator(".verdict").inner_text()
    assert TAG in visit(chromium, work / "tags/map.svg").locator("text").first.text_content()
print("the exported pages passed in Chromium")
