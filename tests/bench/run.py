"""./dev bench [PART...]"""

import sys

import crowds
import edits
import grids
import index
import levels
import matrices
import memory
import meshes
import overload
import priced
import service
import walkers

PARTS = {"grids": grids.in_process, "fields": grids.fields, "http": grids.over_http,
         "meshes": meshes.in_process, "builds": meshes.builds, "edits": edits.run,
         "priced": priced.run, "matrices": matrices.run, "overheads": service.overheads,
         "fairness": service.fairness, "index": index.run, "growth": index.growth,
         "footprints": index.footprints, "overload": overload.run, "levels": levels.run,
         "baking": levels.baking, "walkers": walkers.run, "plans": crowds.plans,
         "steering": crowds.steering, "memory": memory.run}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(f"The parts are: {', '.join(PARTS)}")
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
