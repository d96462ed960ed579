"""Checks what `export` writes with GDAL's programs and with GEOS. usage: gis.py ANSMITH"""

import csv
import json
import math
import random
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import shapely
import state

PROGRAM = Path(sys.argv[1]).resolve()
EQUAL_AREA = "+proj=laea +lat_0=46 +lon_0=-94 +ellps=WGS84"
LONG_NAMES = ["population_in_2010", "population_in_2020", "DISTRICT", "Größe"]
LABELS = ["=1+1", "007", "<b>&", "北区", "a,\"b\""]


def run(*words, statuses=(0,)):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    assert done.returncode in statuses, (words, done.stderr)
    assert words[0] == PROGRAM or not done.stderr, (words, done.stderr)
    return done.stdout


def features(path, *flags):
    """The properties and the shape of each feature, as GDAL reads them."""
    text = run("ogr2ogr", "-f", "GeoJSON", "-lco", "SIGNIFICANT_FIGURES=17", "/vsistdout/", path,
               *flags)
    return [(own["properties"], shapely.geometry.shape(own["geometry"]))
            for own in json.loads(text)["features"]]


def on_earth(path):
    """The bounds in degrees, which are right only if the file names the right system."""
    return shapely.total_bounds([shape for _, shape in features(path, "-t_srs", "EPSG:4326")])


def export(source, plan, *flags):
    """The folder, once its shapes are found valid, in their system, and alike in both forms."""
    folder = Path(tempfile.mkdtemp(dir=source.parent))
    run(PROGRAM, "export", "districts", source, plan, "--population", "population", "-o", folder,
        *flags, statuses=(0, 1))
    forms = [folder / "districts.geojson", f"/vsizip/{folder}/districts.zip"]
    assert "districts.prj" in zipfile.ZipFile(folder / "districts.zip").namelist()
    bounds = on_earth(source)
    for path in forms:
        assert abs(on_earth(path) - bounds).max() < 1e-5
        invalid = "SELECT COUNT(*) AS n FROM districts WHERE ST_IsValid(geometry) != 1"
        counted = run("ogrinfo", "-ro", "-dialect", "sqlite", "-sql", invalid, path)
        assert "n (Integer) = 0" in counted
        run("ogr2ogr", "-overwrite", "-nlt", "PROMOTE_TO_MULTI", folder / "plan.gpkg", path)
    for (full, shape), (short, same) in zip(*map(features, forms), strict=True):
        assert shape.is_valid and shape.equals(same)
        assert list(full.values()) == list(short.values()), (full, short)
        assert len({name.lower() for name in short if len(name) <= 10}) == len(full)
    return folder


def check_shapes(source, plan, *flags):
    """The districts are GEOS's unions without their slivers, and have GEOS's scores."""
    folder = export(source, plan)
    units, districts = features(source, *flags), features(folder / "districts.geojson", *flags)
    with open(folder / "districts.csv") as table:
        rows = list(csv.DictReader(table))
    for (own, shape), row in zip(districts, rows, strict=True):
        members = [unit for unit in units if unit[0][plan] == own["district"]]
        assert own["population"] == sum(unit[0]["population"] for unit in members)
        union = shapely.union_all([shapely.make_valid(unit[1]) for unit in members])
        assert shape.symmetric_difference(union).area < 1e-4 * union.area
        holes = [shapely.Polygon(ring) for part in shape.geoms for ring in part.interiors]
        assert all(hole.area > hole.length for hole in holes), "a sliver"
        circle = math.pi * shapely.minimum_bounding_radius(shape) ** 2
        # In degrees, the two sides measure on planes with different centres.
        for name, whole in [("reock", circle), ("convex_hull", shape.convex_hull.area)]:
            assert abs(float(row[name]) - shape.area / whole) < (2e-3 if flags else 1e-8), row
    return [shape for _, shape in features(folder / "districts.geojson")]


def with_plans(path):
    """Adds the plans `bands`, `scattered` and `named`, and columns with awkward names."""
    collection, stream = json.loads(path.read_text()), random.Random(2)
    for feature in collection["features"]:
        own, place = feature["properties"], shapely.geometry.shape(feature["geometry"]).centroid
        own["bands"] = int(place.y * 1.3 + math.sin(place.x * 2)) % 9 + 1
        own["scattered"] = stream.randint(1, 3)
        own["named"] = LABELS[own["bands"] % len(LABELS)]
        own.update({name: stream.randint(0, 99) / 4 for name in LONG_NAMES})
    path.write_text(json.dumps(collection))


def squares(path):
    """Squares that touch at corners, overlap, or cross themselves, in a plan `bands`."""
    stream, shapes = random.Random(3), []
    for x, y in [(x, y) for x in range(14) for y in range(14)]:
        reach = stream.choice([1, 1, 1, 1.37])
        ring = [(x, y), (x + reach, y), (x + 1, y + reach), (x, y + 1)]
        ring = stream.sample(ring, 4) if stream.random() < 0.1 else ring
        shapes.append({
            "type": "Feature", "properties": {"population": 1, "bands": stream.randint(1, 2)},
            "geometry": {"type": "Polygon", "coordinates": [
                [[5e5 + 1000 * x, 5e6 + 1000 * y] for x, y in [*ring, ring[0]]]]},
        })
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::26915"}}
    path.write_text(json.dumps({"type": "FeatureCollection", "crs": crs, "features": shapes}))


with tempfile.TemporaryDirectory() as scratch:
    degrees = Path(scratch, "state.geojson")
    state.write(degrees)
    with_plans(degrees)
    for name in ["bands", "scattered"]:
        assert shapely.coverage_is_valid(check_shapes(degrees, name, "-t_srs", EQUAL_AREA))
    for name, code in [("utm.shp", 26915), ("feet.gpkg", 26850), ("utm.geojson", 32615)]:
        projected = Path(scratch, name)
        run("ogr2ogr", "-t_srs", f"EPSG:{code}", "-select", "population,bands", "-nlt",
            "PROMOTE_TO_MULTI", projected, degrees)
        check_shapes(projected, "bands")
    sums = [word for name in LONG_NAMES for word in ("--sum", name)]
    named = export(degrees, "named", *sums, "--share", "minority/adults") / "districts.zip"
    assert {own["district"] for own, _ in features(f"/vsizip/{named}")} == set(LABELS)
    squares(Path(scratch, "squares.geojson"))
    export(Path(scratch, "squares.geojson"), "bands")
print("the shapes passed in GDAL and GEOS")
