#include "search/path.h"

#include <math.h>

wp_path_options wp_default_path_options(void)
{
    return (wp_path_options){
        .movement = {.diagonal = WP_DIAGONAL_NO_CORNERS, .diagonal_cost = WP_SQRT2},
        .algorithm = WP_ALGORITHM_AUTO,
        .heuristic = WP_HEURISTIC_TIGHTEST,
        .weight = 1,
        .direction = WP_FORWARD,
        .max_cost = INFINITY,
        .max_expansions = UINT64_MAX,
    };
}
