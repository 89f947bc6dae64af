/* A model baked by Recast, as a studio's pipeline would, into a tile set for Detour. */
#pragma once

#include "detour_set.h"
#include "level/scenery.h"

/* The model has y up. False on failure. */
bool bake_for_detour(detour_set *set, const wp_model *model, double radius,
                     const detour_link *links, int link_count);
