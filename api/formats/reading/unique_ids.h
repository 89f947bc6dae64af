/* Editors let shapes share a name, but an edit needs each to have an id of its own. */
#pragma once

#include "formats/reading/layers.h"

/* Where obstacles and regions share an id, the first keeps it, and the others become "id#2", "id#3"
 * and so on, shortened to fit. Adds each shared id to `shared`. */
bool wp_make_ids_unique(wp_import *import, wp_name_list *shared);
