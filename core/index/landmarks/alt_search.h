/* The search that landmarks guide. */
#pragma once

#include "index/landmarks/alt_table.h"
#include "index/landmarks/successor_masks.h"

/* As an index's `start`. The landmarks are of the search's grid, or of one that is less strict.
 * `onward` is NULL, or is for the search's own grid and movement. */
wp_status wp_landmarks_start(const wp_landmarks *landmarks, const wp_onward *onward,
                             wp_search *search);
