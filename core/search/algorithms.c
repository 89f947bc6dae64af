#include "search/algorithms.h"

#include <stddef.h>

/* `auto` has no `start`, since a space's `choose` puts another algorithm in its place. */
const wp_algorithm_def wp_auto = {.runs_on = WP_RUNS_ANYWHERE,
                                  .guidance = WP_TAKES_WEIGHTED_HEURISTIC};

#define ALGORITHM_DEF(id, name, algorithm_def) &(algorithm_def),
const wp_algorithm_def *const wp_algorithm_defs[] = {WP_ALGORITHMS(ALGORITHM_DEF)};

#define NAME(id, name, algorithm_def) name,
const char *const wp_algorithm_names[] = {WP_ALGORITHMS(NAME) NULL};
