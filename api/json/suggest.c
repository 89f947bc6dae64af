#include "json/suggest.h"

#include <ctype.h>
#include <string.h>

enum {
    COMPARED_BYTES = 48
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edit distance, ignoring case. An added or lost letter counts 1, as does a swap of two; a wrong
 * letter counts 2, so that "timeout" is nearer to "timeout_ms" than short names are. */
static size_t distance(const char *a, const char *b)
{
    size_t a_length = strnlen(a, COMPARED_BYTES);
    size_t b_length = strnlen(b, COMPARED_BYTES);
    size_t rows[3][COMPARED_BYTES + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            if (i == 0) {
                row[j] = j;
                continue;
            }
            int same = tolower((unsigned char)a[i - 1]) == tolower((unsigned char)b[j - 1]);
            row[j] = same ? above[j - 1] : least(above[j], row[j - 1]) + 1;
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = least(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    /* The distance is divided by both lengths. Otherwise the shortest name would win whenever none
     * is close. */
    return 1000 * rows[a_length % 3][b_length] / (a_length + b_length + 1);
}

void wp_nearest_name_offer(wp_nearest_name *nearest, const char *name)
{
    size_t offered = distance(nearest->typed, name);
    if (!nearest->best || offered < nearest->distance) {
        nearest->best = name;
        nearest->distance = offered;
    }
}
