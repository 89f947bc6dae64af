/* The search that landmarks guide (ALT). */
#pragma once

#include "index/landmarks/alt_table.h"
#include "index/landmarks/successor_masks.h"

/* Starts a search, as an index's `start` does. The landmarks are those of the search's grid, or of
 * a less strict one. `masks` is NULL, or was made for the search's own grid and movement. */
wp_status wp_landmarks_start(const wp_landmarks *landmarks, const wp_successor_masks *masks,
                             wp_search *search);
