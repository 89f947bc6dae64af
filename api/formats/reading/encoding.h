/* Decodes the text encodings that editors save in. */
#pragma once

#include "base/containers/arena.h"
#include "json/problem.h"

/* Drops a UTF-8 BOM, and turns UTF-16 (known by its BOM) into UTF-8 in `arena`. */
bool wp_decode_text(wp_text *text, wp_arena *arena, wp_problem *problem);
