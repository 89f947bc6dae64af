/* Finding the level to read in an LDtk project. (ldtk.io/json.) */
#pragma once

#include "formats/reader.h"
#include "formats/reading/parts.h"

/* Finds the level that the option `level` names, or else the only level. Reads it from its separate
 * file if it has one. Such a file may also be sent by itself. The result is absent on failure. */
wp_part wp_ldtk_find_level(wp_import *import);
