/* Clearing jams.
 *
 * Avoidance alone treats all alike, so two crowds that meet in a door stand there for ever. Here an
 * agent that is held up makes those who touch it give way, and they pass that on to those behind
 * them. It is PIBT's priority inheritance (pibt.h), in the plane. Those with the fewest legs of
 * their paths left go first, so a door is emptied before it is filled; but those who are as good as
 * there go last. */
#pragma once

#include "crowd/crowd.h"

/* Changes what those who give way want, and sets the order of moves so that they go first. */
void wp_settle_right_of_way(wp_crowd *crowd);
