/* Colours, and which one stands for what. */
#pragma once

#include <stdint.h>

#include "search/movement.h"

/* 0xRRGGBBAA. */
typedef uint32_t wp_colour;

#define WP_CLEAR 0x00000000U
#define WP_WHITE 0xFFFFFFFFU
#define WP_PAPER 0xF4F1E8FFU
#define WP_WALL 0x2B303BFFU
#define WP_BARRED 0x8B93A3FFU /* what blocks this agent, though the map has it open */
#define WP_BEYOND 0x171A21FFU
#define WP_RULING 0x2B303B1AU
#define WP_MESH_INK 0x0F766EA0U
#define WP_NETWORK_INK 0x1D4ED8FFU
#define WP_LINK_INK 0x9333EAFFU
#define WP_PATH_INK 0xE11D48FFU
#define WP_START_INK 0x16A34AFFU
#define WP_GOAL_INK 0x111827FFU
#define WP_COSTLY_ZONE 0xF59E0BFFU
#define WP_STOPPING_ZONE 0xDC2626FFU
#define WP_UNREACHED 0xC9CCD2FFU

/* From 0 for red to 3 for opacity. */
static inline uint8_t wp_channel(wp_colour colour, int channel)
{
    return (uint8_t)(colour >> (24 - 8 * channel));
}

static inline wp_colour wp_faded(wp_colour colour, uint8_t opacity)
{
    return (colour & ~0xFFU) | opacity;
}

wp_colour wp_mix(wp_colour from, wp_colour to, double share);

/* A terrain's colour. It is darker for a higher price among `prices`, and darkest for INFINITY. */
wp_colour wp_terrain_colour(const char *name, wp_terrain terrain, double price,
                            const wp_prices *prices);

wp_colour wp_component_colour(uint32_t component);

/* The colour for a share of the greatest cost, from 0 to 1. The colours form bands, whose borders
 * are lines of equal cost. */
wp_colour wp_heat_colour(double share);
