/* Taking the needless vertices out of the sheets' borders.
 *
 * A straight wall has a vertex wherever another face's edge crosses it, and rounding puts each a
 * little off the line. Every one that juts out would be a corner for the searches to turn at. */
#pragma once

#include "level/sheets.h"

/* No border moves by more than an eighth of the skin, and none comes to cross another. Afterwards
 * the half-edges of each sheet lie together. */
wp_status wp_sheets_straighten(wp_sheets *sheets, wp_bake_plan *plan);
