#include "maps/unusable_links.h"

#include "engine/artifacts/spaces.h"
#include "maps/query_filter.h"

enum {
    MOST_NAMED = 100
};

static const char opening[] = "links with an end that the agent cannot stand on, for the profile ";

bool wp_is_about_unusable_links(const char *warning)
{
    return strncmp(warning, opening, strlen(opening)) == 0;
}

/* A link with no id goes by its place in the map's export. */
static void write_name(wp_writer *text, const wp_offmesh_links *offmesh_links, size_t link)
{
    const char *id = ((const wp_link_plan *)offmesh_links->links)[link].id;
    if (id) {
        wp_write_string(text, id);
    } else {
        wp_write(text, "links[");
        wp_write_integer(text, (int64_t)link);
        wp_write(text, "]");
    }
}

static void warn(wp_writer *warnings, const char *profile, const wp_offmesh_links *offmesh_links)
{
    wp_writer text = {0};
    wp_write(&text, opening);
    wp_write_string(&text, profile);
    size_t count = 0;
    for (size_t i = 0; i < offmesh_links->link_count; i++) {
        const uint32_t *ends = &offmesh_links->link_ends[2 * i];
        if ((ends[0] == WP_NO_END || ends[1] == WP_NO_END) && ++count <= MOST_NAMED) {
            wp_write(&text, count == 1 ? ": " : ", ");
            write_name(&text, offmesh_links, i);
        }
    }
    if (count > MOST_NAMED) {
        wp_write(&text, " and ");
        wp_write_integer(&text, (int64_t)(count - MOST_NAMED));
        wp_write(&text, " more");
    }
    if (text.fault != WP_WRITER_SOUND) {
        warnings->fault = text.fault;
    } else if (count > 0) {
        wp_write_separator(warnings);
        wp_write_quoted(warnings, wp_writer_text(&text));
    }
    wp_writer_free(&text);
}

/* The profiles have been checked, so only memory can fail here. */
static void check_profile(wp_writer *warnings, wp_snapshot *snapshot, const char *profile)
{
    wp_query_options options = wp_options_naming(profile);
    wp_query_filter agent = {0};
    wp_linked_space linked_space = {0};
    if (wp_query_filter_resolve(&agent, snapshot, &options, NULL, (wp_query_filter_needs){0},
                                &(wp_problem){0})) {
        wp_spaces_find(snapshot, &agent.space_key, 0, &linked_space);
    } else {
        warnings->fault = WP_WRITER_NO_MEMORY;
    }
    if (linked_space.offmesh_links) {
        warn(warnings, profile, linked_space.offmesh_links);
    }
    wp_linked_space_release(&linked_space);
    wp_query_filter_free(&agent);
}

void wp_write_unusable_links(wp_writer *warnings, wp_snapshot *snapshot)
{
    if (snapshot->map->links.count == 0) {
        return;
    }
    check_profile(warnings, snapshot, "default");
    const char *name = NULL;
    json_t *options = NULL;
    json_object_foreach (wp_snapshot_profiles(snapshot), name, options) {
        if (strcmp(name, "default") != 0) {
            check_profile(warnings, snapshot, name);
        }
    }
}
