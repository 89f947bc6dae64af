/* Joining the sheets of neighbouring tiles. */
#pragma once

#include "level/sheets.h"

/* Each tile has cut their common border at fixed points of its own. Half-edges are split until
 * those that face each other at one height have the same ends, and are then made twins. */
wp_status wp_baked_sheets_sew(wp_baked_sheets *baked, wp_bake_plan *plan);
