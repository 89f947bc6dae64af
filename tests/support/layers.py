"""Checks the includes of the C source: the layers in order, no large circle, no crowded folder."""

import re
import sys
from collections import Counter
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[2]
ROOMS = ["core", "api", "server"]
MOST_IN_A_CIRCLE = 4
MOST_IN_A_FOLDER = 18

# A folder may include itself and the lines above its own. The longest name that fits counts.
LAYERS = [
    ["core/base"],
    ["core/geometry"],
    ["core/search"],
    ["core/navmesh"],
    ["core/grid"],  # a raster is a grid that lies on a navmesh
    ["core/network", "core/level", "core/crowd"],
    ["core/graph"],
    ["core/map"],
    ["core/index", "core/mapf", "core/walkers", "core/generate"],
    ["api/engine"],
    ["api/engine/writes"],
    ["api"],
    ["server"],
]

Includes = dict[str, set[str]]  # by module, which is a file's path without .c or .h


def read_includes(root: Path) -> Includes:
    includes: Includes = {}
    for path in sorted(path for room in ROOMS for path in (root / room).rglob("*.[ch]")):
        module = str(path.relative_to(root).with_suffix(""))
        included = includes.setdefault(module, set())
        for name in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE):
            folders = [path.parent, *(root / room for room in ROOMS)]
            header = next(folder / name for folder in folders if (folder / name).exists())
            included.add(str(header.relative_to(root).with_suffix("")))
    return includes


def layer_of(module: str) -> tuple[str, int]:
    fitting = [(folder, number) for number, folders in enumerate(LAYERS) for folder in folders
               if module.startswith(folder + "/")]
    return max(fitting, key=lambda pair: len(pair[0]))


def find_wrong_ways(includes: Includes) -> Iterator[str]:
    for module, included in includes.items():
        folder, number = layer_of(module)
        for other in sorted(included):
            other_folder, other_number = layer_of(other)
            if other_folder != folder and other_number >= number:
                yield f"{module} includes {other}, which is not in a lower layer"


def reached_from(includes: Includes, start: str) -> set[str]:
    reached, waiting = {start}, [start]
    while waiting:
        new = includes[waiting.pop()] - reached
        reached |= new
        waiting += new
    return reached


def find_circles(includes: Includes) -> Iterator[str]:
    reached = {module: reached_from(includes, module) for module in includes}
    circles = {tuple(sorted(other for other in reached[module] if module in reached[other]))
               for module in includes}
    for circle in sorted(circles):
        if len(circle) > MOST_IN_A_CIRCLE:
            yield f"{len(circle)} modules include each other in a circle: {' '.join(circle)}"


def find_crowded_folders(includes: Includes) -> Iterator[str]:
    for folder, count in Counter(Path(module).parent for module in includes).items():
        if count > MOST_IN_A_FOLDER:
            yield f"{folder} has {count} modules, and may have {MOST_IN_A_FOLDER}"


def find_faults(root: Path) -> list[str]:
    includes = read_includes(root)
    return [*find_wrong_ways(includes), *find_circles(includes), *find_crowded_folders(includes)]


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(ROOT)) or None)
