#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "harness.h"
#include "json/json_list.h"
#include "json/number.h"
#include "json/suggest.h"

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

TEST(small_numbers_are_printed_as_printf_does)
{
    for (int quarters = -8; quarters < 4 * 10010; quarters++) {
        char expected[WP_NUMBER_BYTES];
        snprintf(expected, sizeof expected, "%.10g", quarters / 4.0);
        REQUIRE(strcmp(printed(quarters / 4.0), expected) == 0, "not %s", expected);
    }
}

/* Whether the object is valid, going by its parts if its list is found. */
static bool parses_in_parts(wp_text text, bool *is_found)
{
    wp_arena arena = {0};
    wp_problem problem;
    wp_json_list list;
    json_t *whole = wp_json_parse(&arena, text, SIZE_MAX, &problem);
    *is_found = wp_json_list_find(&list, &arena, text, "q", 100);
    bool parses = *is_found && wp_json_list_parse_frame(&list, &arena, SIZE_MAX, &problem);
    for (size_t i = 0; parses && i < list.count; i++) {
        json_t *item = wp_json_list_parse_item(&list, i, &arena, &problem);
        parses = item != NULL;
        REQUIRE(!item || !whole || json_equal(item, json_array_get(json_object_get(whole, "q"), i)),
                "item %zu of %s", i, text.bytes);
    }
    REQUIRE(!*is_found || parses == (whole != NULL), "%s", text.bytes);
    wp_arena_free(&arena);
    return parses;
}

TEST(a_list_parses_in_parts_exactly_when_it_parses_whole)
{
    static const char sound[] = " {\"a\":{\"q\":[1]},\"b\":\"\\\",\\\"q\\\":[\", \"q\" : "
                                "[{\"x\":[1,2]},\"]\\\\\", 3,[[],{}]],\"z\":0}";
    static const char marks[] = "{}[],:\"\\ 1q";
    wp_json_setup();
    bool is_found = false;
    ck_assert(parses_in_parts(wp_text_of(sound), &is_found));
    wp_random random = {5};
    size_t refused_count = 0;
    for (unsigned round = 0; round < test_rounds(20000); round++) {
        char text[sizeof sound];
        memcpy(text, sound, sizeof sound);
        for (unsigned i = 0; i <= round % 3; i++) {
            text[wp_random_below(&random, sizeof sound - 1)] =
                marks[wp_random_below(&random, sizeof marks - 1)];
        }
        size_t length = round % 10 == 0 ? wp_random_below(&random, sizeof sound) : strlen(text);
        refused_count += !parses_in_parts((wp_text){text, length}, &is_found) && is_found;
    }
    ck_assert_uint_gt(refused_count, 100);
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
