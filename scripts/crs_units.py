"""Prints src/map/shapes/crs/units.txt from the database that comes with pyproj."""

import sqlite3
import textwrap
from collections import defaultdict
from itertools import groupby

import pyproj

HORIZONTAL = ("projected", "geographic 2D", "geographic 3D", "compound")
# A range passes over codes that are no systems, but not over a block that may yet be given out.
WIDEST_GAP = 100


def unit(authority: str, code: int) -> str:
    """The size of the horizontal unit, in degrees or in metres."""
    axis = pyproj.CRS.from_authority(authority, code).axis_info[0]
    if "degree" in axis.unit_name:
        return "degrees 1"
    if axis.unit_name == "grad":
        return "degrees 0.9"
    return f"metres {axis.unit_conversion_factor:.9g}"


def ranges(units: list[tuple[int, str]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for size, alike in groupby(units, key=lambda own: own[1]):
        runs: list[list[int]] = []
        for code, _ in alike:
            if runs and code - runs[-1][1] <= WIDEST_GAP:
                runs[-1][1] = code
            else:
                runs.append([code, code])
        found[size] += [str(first) if first == last else f"{first}-{last}" for first, last in runs]
    return found


def main() -> None:
    database = sqlite3.connect(f"{pyproj.datadir.get_data_dir()}/proj.db")
    versions = dict(database.execute("SELECT key, value FROM metadata"))
    print(f"# From IOGP's EPSG dataset {versions['EPSG.VERSION']} and Esri's codes of")
    print(f"# {versions['ESRI.VERSION']}, by scripts/crs_units.py. Authority, unit, size, codes.")
    for authority in ("EPSG", "ESRI"):
        rows = database.execute("SELECT code, type FROM crs_view WHERE auth_name = ?", [authority])
        codes = sorted(int(code) for code, kind in rows if kind in HORIZONTAL)
        for size, listed in ranges([(code, unit(authority, code)) for code in codes]).items():
            for line in textwrap.wrap(" ".join(listed), 76, break_on_hyphens=False):
                print(authority, size, line)


if __name__ == "__main__":
    main()
