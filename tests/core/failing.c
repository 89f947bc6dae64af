#include "failing.h"

#include "base/ref.h"
#include "harness.h"

bool failure_next(failure *round)
{
    REQUIRE(round->nth == 0 || (wp_memory_held_bytes() == round->held_bytes &&
                                wp_ref_total_bytes() == round->shared_bytes),
            "allocation %zu: a leak", round->nth);
    round->held_bytes = wp_memory_held_bytes();
    round->shared_bytes = wp_ref_total_bytes();
    round->nth++;
    return !round->is_past_all;
}

wp_status failure_check(failure *round, wp_status status)
{
    round->is_past_all = wp_memory_fail_at(0) > 0;
    REQUIRE(status == (round->is_past_all ? WP_OK : WP_NO_MEMORY), "allocation %zu: status %d",
            round->nth, status);
    REQUIRE(round->nth > 1 || !round->is_past_all, "it allocates nothing");
    return status;
}
