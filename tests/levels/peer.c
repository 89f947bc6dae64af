/* Detour, for the server's tests. Each line of its input is some numbers.
 *
 *   level_peer bake SET RADIUS OBJ   saves a level as a tile set; a line is a link's two ends, and
 *                                    1 if it is two-way
 *   level_peer find SET              for each line of two points, the length of its path, or -1
 *   level_peer touch SET             for each point, its distance from the surface */
#include <stdio.h>
#include <stdlib.h>

#include "baked_set.h"
#include "formats/format.h"

enum {
    MOST_LINKS = 64
};

static bool read_numbers(float *numbers, size_t count)
{
    char line[512];
    char *at = fgets(line, sizeof line, stdin);
    for (size_t i = 0; at && i < count; i++) {
        numbers[i] = strtof(at, &at);
    }
    return at != NULL;
}

static wp_map *load_level(const char *path)
{
    wp_upload_request options = {0};
    wp_arena arena = {0};
    wp_limits limits = wp_default_limits();
    wp_problem problem;
    wp_import import = {
        .options = &options, .arena = &arena, .limits = &limits, .problem = &problem};
    FILE *file = fopen(path, "rb");
    char *text = NULL;
    ssize_t length = file ? getdelim(&text, &(size_t){0}, '\0', file) : -1;
    wp_map *map = NULL;
    import.content = (wp_text){text, (size_t)length};
    if (length > 0 && wp_import_read(&import)) {
        wp_import_create_map(&import, NULL, &map);
    }
    wp_import_free(&import);
    wp_arena_free(&arena);
    free(text);
    return file && fclose(file) == 0 ? map : NULL;
}

static bool bake(detour_set *set, char **arguments)
{
    detour_link links[MOST_LINKS];
    int count = 0;
    for (float n[7]; count < MOST_LINKS && read_numbers(n, WP_COUNT(n)); count++) {
        links[count] = (detour_link){{{n[0], n[1], n[2]}, {n[3], n[4], n[5]}}, n[6] != 0};
    }
    wp_map *map = load_level(arguments[4]);
    bool ok =
        map &&
        bake_for_detour(set, &map->scenery->model, strtod(arguments[3], NULL), links, count) &&
        detour_set_save(set, arguments[2]);
    wp_map_release(map);
    return ok;
}

static bool answer(detour_set *set, char **arguments)
{
    bool finds = strcmp(arguments[1], "find") == 0;
    bool ok = detour_set_load(set, arguments[2]);
    for (float n[6]; ok && read_numbers(n, finds ? 6 : 3);) {
        printf("%.9g\n", finds ? detour_set_find(set, n, n + 3) : detour_set_distance(set, n));
    }
    return ok;
}

int main(int count, char **arguments)
{
    detour_set *set = detour_set_create();
    bool ok = count == 5 ? bake(set, arguments) : count == 3 && answer(set, arguments);
    detour_set_destroy(set);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
