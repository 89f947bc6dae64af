/* Text as editors save it. */
#pragma once

#include "base/arena.h"
#include "wire/problem.h"

/* Drops a UTF-8 BOM, and turns UTF-16 (known by its BOM) into UTF-8 in `arena`. */
bool wp_decode_text(wp_text *text, wp_arena *arena, wp_problem *problem);

/* Start with `rest` alone. Lines may end with LF, CRLF or CR, and the last with nothing. */
typedef struct wp_lines {
    wp_text rest;
    wp_text line;
    size_t number; /* of `line`, from 1 */
} wp_lines;

/* Moves to the next line; false at the end. */
bool wp_next_line(wp_lines *lines);

/* Without spaces and tabs at its end. */
wp_text wp_trim_end(wp_text text);

/* Without white space, line ends included, at its start. */
wp_text wp_trim_start(wp_text text);
