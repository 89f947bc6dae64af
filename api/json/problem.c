#include "json/problem.h"

#define ROW(name, text, status, title) [name] = {(text), (status), (title)},
static const struct {
    const char *text;
    int status;
    const char *title;
} codes[] = {WP_CODES(ROW)};
#undef ROW

int wp_problem_http_status(const wp_problem *problem)
{
    return codes[problem->code].status;
}

void wp_write_problem(wp_writer *writer, const wp_problem *problem)
{
    wp_write(writer, "{");
    wp_write_integer(wp_write_key(writer, "status"), codes[problem->code].status);
    wp_write_string(wp_write_key(writer, "code"), codes[problem->code].text);
    wp_write_string(wp_write_key(writer, "title"), codes[problem->code].title);
    wp_write_string(wp_write_key(writer, "detail"), problem->detail);
    if (problem->field[0] != '\0') {
        wp_write_string(wp_write_key(writer, "field"), problem->field);
    }
    if (problem->choices) {
        wp_write(wp_write_key(writer, "choices"), "[");
        wp_write(writer, problem->choices);
        wp_write(writer, "]");
    }
    if (problem->version > 0) {
        wp_write_integer(wp_write_key(writer, "version"), (int64_t)problem->version);
    }
    if (problem->line > 0) {
        wp_write_integer(wp_write_key(writer, "line"), (int64_t)problem->line);
    }
    wp_write(writer, "}");
}
