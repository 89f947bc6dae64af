/* Clears jams.
 *
 * Avoidance alone treats all agents alike, so two crowds that meet in a door stand there for ever.
 * Here an agent that is held up makes the agents that touch it give way, and they pass that on to
 * the agents behind them. It is PIBT's priority inheritance (mapf/pibt.h), in the plane. Agents
 * with the fewest legs of their paths left go first, so a door is emptied before it is filled.
 * Agents that have nearly arrived go last. */
#pragma once

#include "crowd/crowd.h"

/* Changes the preferred velocities of the agents that give way, and orders the moves so that those
 * agents move first. */
void wp_settle_right_of_way(wp_crowd *crowd);
