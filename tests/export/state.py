"""A made-up state whose people crowd into one metro area, as GeoJSON in degrees."""

import json
import math
import random

import shapely

BORDER = shapely.Polygon(
    [(-96.5, 43.5), (-91.2, 43.5), (-91.6, 44.1), (-92.8, 44.7), (-92.8, 45.7), (-92.2, 46.7),
     (-89.6, 48.0), (-93.0, 48.6), (-95.1, 49.0), (-97.2, 49.0), (-96.7, 46.5)]
).segmentize(0.05)
# East, north, spread in degrees, and units.
TOWNS = [(-93.27, 44.97, 0.045, 450), (-93.10, 44.95, 0.04, 300), (-93.25, 44.98, 0.17, 1500),
         (-92.47, 44.02, 0.03, 95), (-92.25, 46.82, 0.03, 80), (-94.18, 45.56, 0.03, 90),
         (-94.0, 44.16, 0.02, 50), (-96.7, 46.87, 0.02, 40)]
SQUEEZE = math.cos(math.radians(46))


def write(path):
    """Each unit has `id`, `population`, `county`, `adults`, `minority`, `blue` and `red`."""
    stream, (west, south, east, north) = random.Random(1), BORDER.bounds
    places = [(stream.uniform(west, east), stream.triangular(south - 1, north, south), 0.38)
              for _ in range(2600)]
    for x, y, spread, units in TOWNS:
        lean = 0.72 if spread < 0.05 else 0.52
        places += [(stream.gauss(x, spread / SQUEEZE), stream.gauss(y, spread), lean)
                   for _ in range(units)]
    places = [place for place in places if shapely.contains_xy(BORDER, *place[:2])]
    points = shapely.MultiPoint([(x * SQUEEZE, y) for x, y, _ in places])
    cells = shapely.voronoi_polygons(points, ordered=True).geoms
    features = []
    for number, ((x, y, lean), cell) in enumerate(zip(places, cells, strict=True), 1):
        shape = shapely.transform(cell, lambda at: at / [SQUEEZE, 1]).intersection(BORDER)
        people = stream.randint(300, 2400)
        blue = round(people * 0.5 * stream.gauss(lean, 0.05))
        properties = {
            "id": number, "population": people, "adults": people * 3 // 4,
            "county": f"County {int((x - west) / 0.75) + 1}{chr(65 + int((y - south) / 0.5))}",
            "minority": int(people * lean**3 * stream.random() * 2), "blue": blue,
            "red": people // 2 - blue,
        }
        # Rounding parts the sides that run along the state's border, as in many real files.
        rounded = shapely.transform(shape, lambda at: at.round(6))
        geometry = json.loads(shapely.to_geojson(rounded))
        features.append({"type": "Feature", "properties": properties, "geometry": geometry})
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
