"""Checks the report in Chromium. usage: report.py ANSMITH [FOLDER FOR SCREENSHOTS]"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

PROGRAM = Path(sys.argv[1]).resolve()
FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
TAG = "<img src=x onerror=alert(1)>"
MESSAGE = "<script>alert(2)</script>"
LINES = ["regions", "borders", "links", "numbers"]
# Each picture is padded to 200 kB, so that those of all cases would pass the page's limit.
VISUALIZER = """
echo '<html><!-- <svg> --><body><SVG viewbox="0 0 100 100"><use xlink:href=#none />'
sh ../plain.sh "$1" "$2"
echo '<text x=2 y=5 font-size=4>cities&nbsp;&times; roads & more</text><desc>'
head -c 200000 /dev/zero | tr '\\0' ' '
echo '</svg>'
"""
COVERS = """svg => {
  const {width, height} = svg.viewBox.baseVal, areas = [...svg.querySelectorAll(".area")];
  const toArea = areas[0].getScreenCTM().inverse().multiply(svg.getScreenCTM());
  const step = at => .3 + at / 50;
  const inland = [...Array(400).keys()].map(at => [step(at % 20), step(at / 20)]);
  return [[0, 0], ...inland].map(([x, y]) =>
    areas.filter(area =>
      area.isPointInFill(new DOMPoint(x * width, y * height).matrixTransform(toArea))).length);
}"""


def ansmith(folder, *words):
    command = [PROGRAM, *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def prepare(folder):
    ansmith(folder, "init", ".")
    (folder / "inputs/districts/practice-precincts.in").unlink()
    ansmith(folder, "gen", "disparity", "towns", "-o", f"inputs/disparity/{TAG}.in")
    ansmith(folder, "gen", "sports", "outliers", "-o", "inputs/sports/outliers.in")
    shutil.copy(FIXTURES / "adjacency.json", folder / "graph.json")
    (folder / "configs/graph.toml").write_text(
        'task = "disparity"\ninputs = "../graph.json"\noutputs = "../plans"\n'
        'districts = 2\npopulation = "TOTPOP"\n'
    )
    ansmith(folder, "gen", "districts", "blocks", "-o", "blocks.geojson")
    shapes = (folder / "blocks.geojson").read_text()
    (folder / "blocks.geojson").write_text(shapes.replace('"old":1,', f'"old":"{TAG}",'))
    (folder / "configs/shapes.toml").write_text(
        'task = "disparity"\ninputs = "../blocks.geojson"\noutputs = "../shapes"\n'
        'districts = 18\npopulation = "population"\nregion = "county"\nfrom = "old"\n'
    )
    (folder / "configs/own.toml").write_text(
        'task = "external"\ninputs = "../graph.json"\noutputs = "../own"\n[external]\n'
        f'solver = ["true"]\nchecker = ["sh", "-c", "echo \'{MESSAGE}\'; exit 1"]\n'
    )
    (folder / "own").mkdir()
    (folder / "own/graph.out").write_text("wrong")
    ansmith(folder, "run", "--time", "500ms")
    ansmith(folder, "report", "-o", "report.html")
    assert (folder / "report.html").stat().st_size < 5e6
    return json.loads(ansmith(folder, "status", "--json"))["cases"]


def check_figures(page, cases):
    rows = page.locator("section > .scroll tbody tr").all()
    assert len(rows) == len(cases) == 10
    for row, case in zip(rows, cases, strict=True):
        name, value, bound, points, time = row.locator("th, td").all_text_contents()[:5]
        assert name == case["case"]
        for shown, exact in [(value, case["objective"]), (bound, case["bound"])]:
            assert shown in ("-", "correct") if exact is None else abs(float(shown) - exact) < 1e-9
        estimate = "-" if case["points_estimate"] is None else f"≥ {case['points_estimate']}"
        assert points == (estimate if case["points"] is None else str(case["points"]))
        assert abs(float(time.removesuffix(" s")) - case["seconds"]) < 0.06


def check_pictures(page):
    assert page.locator("img, script").count() == 0
    assert MESSAGE in page.locator("body").inner_text()
    towns = page.locator("article", has=page.get_by_role("heading", name=TAG))
    assert towns.locator(".line").count() == 1
    titles = set(towns.locator(".area title").all_text_contents())
    assert len(titles) == towns.locator(".bar").count() > 1
    assert all(title.startswith("district ") for title in titles)
    graph = page.locator("article", has=page.get_by_role("heading", name="graph")).first
    assert len({area.get_attribute("fill") for area in graph.locator(".area").all()}) == 2
    assert page.locator(".holds").count() == 2
    assert page.locator(".leader").count() == 3 + 10


def check_shapes(page):
    blocks = page.locator("article", has=page.get_by_role("heading", name="blocks"))
    new, old = blocks.locator("figure > svg:has(.shapes):not([aria-label^=Inset])").all()
    assert len(set(blocks.locator(".numbers text").all_text_contents())) >= 18
    assert "Overall range" in blocks.inner_text() and "deviation 0." not in blocks.inner_text()
    for picture in (new, old):
        assert picture.locator(".area").count() == 18
        assert all(picture.locator(f".{line}").count() == 1 for line in LINES)
        assert any(TAG in title for title in picture.locator(".area title").all_text_contents())
        # The districts cover the middle of the country, each point once, and not the sea.
        covers = picture.evaluate(COVERS)
        assert covers[0] == 0 and covers[1:].count(1) >= 0.97 * len(covers), covers


def prepare_contest(folder):
    """Two tries and a tuning of 100 cases, whose visualiser writes a page that is not XML."""
    ansmith(folder, "init", ".", "--external")
    draws = random.Random(1)
    for case in range(100):
        count = draws.randrange(10, 60)
        cities = [f"{draws.randrange(1000)} {draws.randrange(1000)}" for _ in range(count)]
        (folder / f"inputs/{case:04}.txt").write_text("\n".join([str(count), *cities, ""]))
    (folder / "draw.sh").rename(folder / "plain.sh")
    (folder / "draw.sh").write_text(VISUALIZER)
    ansmith(folder, "try", "--label", "straying", "--set", "noise=2")
    ansmith(folder, "try", "--label", TAG, "--set", "noise=0.1")
    ansmith(folder, "tune", "configs/contest.toml", "--trials", "200")
    ansmith(folder, "report", "-o", "report.html")
    assert 9e6 < (folder / "report.html").stat().st_size < 10e6
    return json.loads(ansmith(folder, "compare", "--json"))


def check_contest(page, comparison, width):
    assert page.locator("h2").first.inner_text() == "Runs of contest"
    assert page.get_by_role("heading", name=f"{TAG} against straying").bounding_box()["y"] < 900
    pairs = page.locator(".pair").all()
    names = [pair.locator("h3").inner_text().split()[0] for pair in pairs]
    worst = min(comparison["cases"], key=lambda case: case["change"])
    assert names[:8] == [case["case"] for case in comparison["cases"][:8]]
    assert worst["change"] >= 0 or worst["case"] in names
    for pair in pairs:
        left, right = (image.bounding_box() for image in pair.locator("img").all())
        assert left["width"] >= min(500, 0.8 * width) and (left["y"] == right["y"]) == (width > 800)
    # A picture that is not well-formed has no size.
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.locator(".candidate").count() > 20 and page.locator(".winner").count() == 1
    assert "against search time" not in page.locator("body").inner_text()


@contextmanager
def opened(browser, folder, scheme, width):
    page = browser.new_page(color_scheme=scheme, viewport={"width": width, "height": 900})
    address, events = (folder / "report.html").as_uri(), []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(str(error)))
    page.on("dialog", lambda dialog: events.append(dialog.message))
    page.on("request", lambda request: events.append(request.url))
    page.goto(address)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    ground = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (ground == "rgb(255, 255, 255)") == (scheme == "light")
    assert events == [address], events
    for shots in sys.argv[2:]:
        page.screenshot(path=Path(shots, f"{folder.name}-{scheme}-{width}.png"), full_page=True)


with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    maps, contest = Path(scratch, "maps"), Path(scratch, "contest")
    maps.mkdir()
    contest.mkdir()
    status, compared = prepare(maps), prepare_contest(contest)
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    chromium = playwright.chromium.launch(executable_path=path)
    for colours, screen in [("light", 1200), ("dark", 1200), ("light", 375), ("dark", 375)]:
        with opened(chromium, maps, colours, screen) as tab:
            check_figures(tab, status)
            check_pictures(tab)
            check_shapes(tab)
        with opened(chromium, contest, colours, screen) as tab:
            check_contest(tab, compared, screen)
print("the report passed in Chromium")
