#include "engine/base/problem.h"

#include <stdarg.h>
#include <stdio.h>

#include "search/movement.h"

WP_PRINTF(4, 0)
static void set(wp_problem *problem, const char *field, wp_code code, const char *format,
                va_list values)
{
    *problem = (wp_problem){.code = code};
    snprintf(problem->field, sizeof problem->field, "%s", field);
    vsnprintf(problem->detail, sizeof problem->detail, format, values);
}

bool wp_fail(wp_problem *problem, wp_code code, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    set(problem, "", code, format, values);
    va_end(values);
    return false;
}

bool wp_fail_field(wp_problem *problem, const char *field, wp_code code, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    set(problem, field, code, format, values);
    va_end(values);
    return false;
}

bool wp_fail_within(wp_problem *problem, const char *format, ...)
{
    char inner[sizeof problem->field];
    memcpy(inner, problem->field, sizeof inner);
    va_list values;
    va_start(values, format);
    vsnprintf(problem->field, sizeof problem->field, format, values);
    va_end(values);
    size_t length = strlen(problem->field);
    const char *joint = inner[0] == '\0' || inner[0] == '[' ? "" : ".";
    snprintf(problem->field + length, sizeof problem->field - length, "%s%s", joint, inner);
    return false;
}

bool wp_fail_stopping(wp_problem *problem)
{
    return wp_fail(problem, WP_OVERLOADED, "the server is stopping");
}

bool wp_fail_on_line(wp_problem *problem, size_t line)
{
    problem->line = line;
    return false;
}

bool wp_check(wp_problem *problem, wp_status status)
{
    const char *message = wp_status_message(status);
    switch (status) {
    case WP_OK:
        return true;
    case WP_OUT_OF_TIME:
        return wp_fail(problem, WP_DEADLINE, "%s", message);
    case WP_OVER_BUDGET:
        return wp_fail(problem, WP_TOO_LARGE,
                       "%s (on a grid, a few times --max-grid-cells): send fewer at a time",
                       message);
    case WP_TOO_MANY_TERRAINS:
        return wp_fail(problem, WP_TOO_LARGE, "%s: the limit is %d", message, WP_MAX_TERRAINS);
    case WP_TOO_MANY_CELLS:
        return wp_fail_field(problem, "raster_size", WP_TOO_LARGE,
                             "%s (--max-grid-cells): use a larger raster_size", message);
    case WP_TOO_MANY_VERTICES:
    case WP_TOO_MANY_INTERSECTIONS:
        return wp_fail(problem, WP_TOO_LARGE, "%s (--max-mesh-vertices)", message);
    case WP_TOO_MANY_EDGES:
        return wp_fail(problem, WP_TOO_LARGE,
                       "%s (--max-network-edges): visible and sparse both start from every clear "
                       "line, so use fewer nodes, or edge_rule=hull",
                       message);
    case WP_GEOMETRY_FAILED:
    case WP_TANGLED_POLYGON:
        return wp_fail(problem, WP_INVALID_MAP, "%s", message);
    case WP_BAKE_TOO_LONG:
        return wp_fail(problem, WP_TOO_LARGE,
                       "%s (--max-level-voxels): upload its collision geometry, or split it",
                       message);
    case WP_FLOORS_OVERLAP:
        return wp_fail_field(problem, "radius", WP_UNSUPPORTED, "%s: use radius=0", message);
    case WP_TARGET_OFF_MESH:
        return wp_fail_field(problem, "targets", WP_UNSUPPORTED, "%s: give its shapes", message);
    case WP_NEEDS_PLAIN_QUERY:
    case WP_NEEDS_UNIFORM_COST:
        return wp_fail_field(problem, "algorithm", WP_UNSUPPORTED, "%s: use auto or astar",
                             message);
    default:
        return wp_fail(problem, WP_OVERLOADED, "%s", message);
    }
}

bool wp_check_writer(wp_problem *problem, const wp_writer *writer)
{
    if (writer->fault == WP_WRITER_OVER_LIMIT) {
        return wp_fail(problem, WP_TOO_LARGE,
                       "the reply would be over the limit of %zu bytes (--max-reply-bytes): ask "
                       "for less at a time",
                       writer->limit_bytes);
    }
    return wp_check_memory(problem, writer->fault == WP_WRITER_SOUND);
}
