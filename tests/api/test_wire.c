#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "harness.h"
#include "wire/json.h"
#include "wire/nearest.h"
#include "wire/number.h"

static const char *printed(double value)
{
    static char text[WP_NUMBER_BYTES + 1];
    *wp_print_number(text, value) = '\0';
    return text;
}

TEST(numbers_are_printed_in_their_shortest_form)
{
    ck_assert_str_eq(printed(0), "0");
    ck_assert_str_eq(printed(-0.0), "0");
    ck_assert_str_eq(printed(-1000), "-1000");
    ck_assert_str_eq(printed(0.1), "0.1");
    ck_assert_str_eq(printed(0.1 + 0.2), "0.30000000000000004");
    ck_assert_str_eq(printed(-25.894), "-25.894");
    ck_assert_str_eq(printed(sqrt(2)), "1.4142135623730951");
    ck_assert_str_eq(printed(0.999999), "0.999999");
    ck_assert_str_eq(printed(1e-7), "1e-07");
    ck_assert_str_eq(printed(1e300), "1e+300");
}

TEST(numbers_read_back_exactly)
{
    wp_random random = {2};
    for (unsigned i = 0; i < test_rounds(300000); i++) {
        int span = i % 16 == 0 ? 1000 : 60;
        int exponent = (int)wp_random_below(&random, 2 * (uint32_t)span) - span;
        double value = ldexp(i % 5 == 0 ? 1 : wp_random_fraction(&random) - 0.5, exponent);
        value = i % 3 == 0 ? nextafter(value, i % 2 ? INFINITY : 0) : value;
        REQUIRE(strtod(printed(value), NULL) == value, "%a printed as %s", value, printed(value));
    }
}

TEST(integers_are_printed_to_both_ends_of_their_range)
{
    char text[WP_NUMBER_BYTES + 1];
    *wp_print_integer(text, INT64_MIN) = '\0';
    ck_assert_str_eq(text, "-9223372036854775808");
    *wp_print_integer(text, INT64_MAX) = '\0';
    ck_assert_str_eq(text, "9223372036854775807");
}

TEST(any_bytes_are_written_as_a_valid_string)
{
    wp_random random = {3};
    for (int round = 0; round < 20000; round++) {
        char bytes[6];
        for (size_t i = 0; i < sizeof bytes; i++) {
            bytes[i] = (char)(1 + wp_random_below(&random, 255));
        }
        wp_writer writer = {0};
        wp_write_quoted(&writer, (wp_text){bytes, sizeof bytes});
        json_t *read = json_loadb(writer.bytes.items, writer.bytes.count, JSON_DECODE_ANY, NULL);
        json_t *valid = json_stringn(bytes, sizeof bytes);
        REQUIRE(read && (!valid || json_equal(read, valid)), "round %d", round);
        json_decref(read);
        json_decref(valid);
        wp_writer_free(&writer);
    }
}

TEST(a_parse_over_its_budget_stops_cleanly_at_any_point)
{
    wp_json_setup();
    wp_writer text = {0};
    wp_write(&text, "[");
    for (int i = 0; i < 300; i++) {
        wp_write(&text, "{\"a long enough name to grow the lexer's buffer\":[1,2.5,{}]},");
    }
    wp_write(&text, "0]");
    json_t *value = NULL;
    size_t limit = 0;
    for (; !value; limit += 997) {
        wp_arena arena = {0};
        wp_problem problem = {0};
        value = wp_json_parse(&arena, wp_writer_text(&text), limit, &problem);
        REQUIRE(value ? json_array_size(value) == 301 : problem.code == WP_TOO_LARGE, "%zu", limit);
        wp_arena_free(&arena);
    }
    ck_assert_uint_gt(limit, text.bytes.count);
    wp_writer_free(&text);
}

TEST(a_mistyped_name_finds_what_was_meant)
{
    static const char *const names[] = {"from", "to", "timeout_ms", "diagonal", "detail", "costs"};
    static const char *const cases[][2] = {{"too", "to"},
                                           {"form", "from"},
                                           {"timeout", "timeout_ms"},
                                           {"DIAGONALS", "diagonal"},
                                           {"cost", "costs"},
                                           {"timeoutMs", "timeout_ms"}};
    for (size_t i = 0; i < WP_COUNT(cases); i++) {
        wp_nearest_name nearest = {.typed = cases[i][0]};
        for (size_t j = 0; j < WP_COUNT(names); j++) {
            wp_nearest_name_offer(&nearest, names[j]);
        }
        ck_assert_str_eq(nearest.best, cases[i][1]);
    }
}
