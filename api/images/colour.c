#include "images/colour.h"

#include <stdlib.h>
#include <string.h>

#include "map/map.h"

#define BLACK 0x000000FFU
#define SAND 0xE0CFA0FFU

wp_colour wp_mix(wp_colour from, wp_colour to, double share)
{
    wp_colour mixed = 0;
    for (int i = 0; i < 4; i++) {
        double value = wp_channel(from, i) + (wp_channel(to, i) - wp_channel(from, i)) * share;
        mixed = mixed << 8 | (wp_colour)(value + 0.5);
    }
    return mixed;
}

/* A soft colour of the nth hue. Steps of the golden angle keep any few of them well apart. */
static wp_colour hue(uint32_t nth)
{
    double sixths = fmod(205 + 222.49 * nth, 360) / 60;
    wp_colour colour = 0;
    for (int i = 0; i < 3; i++) {
        double away = fabs(fmod(sixths - 2 * i + 9, 6) - 3);
        colour = colour << 8 | (wp_colour)(70 + 150 * wp_clamp(2 - away, 0, 1));
    }
    return colour << 8 | 0xFF;
}

/* The same hue at that brightness, from 0 to 1. */
static wp_colour shade(wp_colour colour, double brightness)
{
    double base = (0.299 * wp_channel(colour, 0) + 0.587 * wp_channel(colour, 1) +
                   0.114 * wp_channel(colour, 2)) /
                  255;
    return brightness > base ? wp_mix(colour, WP_WHITE, (brightness - base) / (1 - base))
                             : wp_mix(colour, BLACK, 1 - brightness / base);
}

wp_colour wp_terrain_colour(const char *name, wp_terrain terrain, double price,
                            const wp_prices *prices)
{
    if (name[0] == '#' && strlen(name) == 7 && strspn(name + 1, "0123456789abcdefABCDEF") == 6) {
        return (wp_colour)strtoul(name + 1, NULL, 16) << 8 | 0xFF;
    }
    wp_colour base = terrain <= WP_TERRAIN_WALL ? SAND : hue(terrain - WP_TERRAIN_WALL - 1U);
    if (isinf(price)) {
        return terrain <= WP_TERRAIN_WALL ? WP_WALL : wp_mix(WP_WALL, shade(base, 0.3), 0.25);
    }
    /* The range is at least a factor of 4, so that a slightly higher price looks only slightly
     * darker. */
    double range = wp_max(log(prices->most) - log(prices->least), log(4));
    double relative_price =
        isfinite(range) ? wp_clamp((log(price) - log(prices->least)) / range, 0, 1) : 0;
    return terrain == WP_TERRAIN_OPEN && relative_price == 0
               ? WP_PAPER
               : shade(base, 0.9 - 0.38 * relative_price);
}

wp_colour wp_component_colour(uint32_t component)
{
    return shade(hue(component % 34), component % 3 == 2 ? 0.66 : 0.76);
}

wp_colour wp_heat_colour(double share)
{
    enum {
        BANDS = 32
    };
    static const wp_colour stops[] = {0xFFE45EFFU, 0x9BD878FFU, 0x3FB8AFFFU, 0x4A7FD0FFU,
                                      0x7654B8FFU};
    double band = floor(wp_clamp(share * BANDS, 0, BANDS - 1));
    double place = band / (BANDS - 1) * 4;
    size_t stop = place < 3 ? (size_t)place : 3;
    return wp_mix(stops[stop], stops[stop + 1], place - (double)stop);
}
