/* A closed shell whose faces look in is either a room or a mirrored solid, and it cannot always be
 * told which. So a shell is flipped only on evidence: it is too low to be a room, or the model as a
 * whole is more plausible with all its faces flipped. */
#include "level/mirrored.h"

/* A shell that fills less of its box than this is flat, like a wall with a face on either side. */
#define LEAST_VOLUME_SHARE 1e-6

typedef struct census {
    size_t outward_count;
    size_t inward_count;
    size_t low_count; /* of the inward ones */
    double open_area; /* of the open shells, by the way that they look */
    double whole_area;
    const wp_shell *widest; /* of the inward ones */
} census;

static double box_area(const wp_shell *shell)
{
    const wp_box *box = &shell->extent.box;
    return (box->high.x - box->low.x) * (box->high.y - box->low.y);
}

static double height_of(const wp_shell *shell)
{
    return shell->extent.band.high - shell->extent.band.low;
}

/* 1 for a closed shell that looks out, -1 for one that looks in, and otherwise 0. */
static int facing_of(const wp_shell *shell)
{
    double least = LEAST_VOLUME_SHARE * box_area(shell) * height_of(shell);
    if (!shell->is_closed || least == 0 || fabs(shell->volume) <= least) {
        return 0;
    }
    return shell->volume > 0 ? 1 : -1;
}

static bool is_low_and_inward(const wp_model *model, const wp_shell *shell)
{
    return facing_of(shell) < 0 && height_of(shell) < model->options.agent_height * (1 - 1e-6);
}

static census take_census(const wp_model *model, const wp_shells *shells)
{
    census sum = {0};
    for (size_t i = 0; i < shells->items.count; i++) {
        const wp_shell *shell = &shells->items.items[i];
        int facing = facing_of(shell);
        sum.outward_count += facing > 0;
        sum.inward_count += facing < 0;
        sum.low_count += is_low_and_inward(model, shell);
        sum.open_area += shell->plan_area;
        sum.whole_area = wp_max(sum.whole_area, box_area(shell));
        if (facing < 0 && (!sum.widest || box_area(shell) > box_area(sum.widest))) {
            sum.widest = shell;
        }
    }
    return sum;
}

/* Whether a much smaller inward shell stands on the widest, as a block does on a slab. */
static bool has_block_on_slab(const wp_shells *shells, const wp_shell *slab)
{
    double top = slab->extent.band.high;
    double tolerance = height_of(slab) * 1e-4;
    for (size_t i = 0; i < shells->items.count; i++) {
        const wp_shell *shell = &shells->items.items[i];
        wp_point centre = wp_between(shell->extent.box.low, shell->extent.box.high, 0.5);
        if (facing_of(shell) < 0 && 2 * box_area(shell) < box_area(slab) &&
            wp_box_distance_squared(&slab->extent.box, centre) == 0 &&
            shell->extent.band.low <= top + tolerance &&
            shell->extent.band.high > top + tolerance) {
            return true;
        }
    }
    return false;
}

wp_mirror_report wp_model_turn_right_side_out(wp_model *model, const wp_shells *shells)
{
    census sum = take_census(model, shells);
    bool looks_down = sum.open_area < -sum.whole_area / 4;
    bool looks_up = sum.open_area > sum.whole_area / 4;
    wp_mirror_report report = {0};
    if (sum.widest && sum.inward_count >= sum.outward_count && !looks_up) {
        /* A room with a mirrored crate in it has a floor as it is. */
        bool is_widest_wrong = is_low_and_inward(model, sum.widest);
        report.is_all_flipped =
            looks_down || is_widest_wrong || has_block_on_slab(shells, sum.widest);
    }
    for (size_t face = 0; face < shells->face_count; face++) {
        const wp_shell *shell = &shells->items.items[shells->of_face[face]];
        bool is_low = height_of(shell) < model->options.agent_height * (1 - 1e-6);
        /* A low solid that already looks out was mirrored twice. */
        bool is_wrong = report.is_all_flipped ? !(is_low && facing_of(shell) > 0)
                                              : is_low && facing_of(shell) < 0;
        if (is_wrong) {
            uint32_t *corners = &model->corners.items[3 * face];
            uint32_t second = corners[1];
            corners[1] = corners[2];
            corners[2] = second;
        }
    }
    if (!report.is_all_flipped) {
        report.flipped_count = sum.low_count;
        report.room_count = sum.inward_count - sum.low_count;
        report.mostly_looks_down = looks_down;
    }
    return report;
}
