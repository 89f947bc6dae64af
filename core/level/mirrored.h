/* Geometry that is inside out, as an export from a left-handed engine leaves it. */
#pragma once

#include "level/shells.h"

typedef struct wp_mirror_report {
    bool is_all_flipped;    /* the whole model was inside out */
    size_t flipped_count;   /* otherwise, the inside-out shells too low to be rooms */
    size_t room_count;      /* closed shapes that look in, and were left so */
    bool mostly_looks_down; /* the open surfaces look down, as a mirrored floor would */
} wp_mirror_report;

/* Flips the faces of the model that can only be inside out. The shells are those of its soup. */
wp_mirror_report wp_model_turn_right_side_out(wp_model *model, const wp_shells *shells);
