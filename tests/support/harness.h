/* Check, with less to write: TEST(name) { ... } registers itself, under its file's name. Each test
 * also fails if it leaves any of Waypost's memory allocated. */
#pragma once

#include <check.h>

void test_register(const char *file, const TTest *test);

#define TEST(name)                                                                                 \
    static void name##_body(void);                                                                 \
    START_TEST(name)                                                                               \
    {                                                                                              \
        name##_body();                                                                             \
    }                                                                                              \
    END_TEST                                                                                       \
    __attribute__((constructor)) static void name##_register(void)                                 \
    {                                                                                              \
        test_register(__FILE__, name);                                                             \
    }                                                                                              \
    static void name##_body(void)

/* For inner loops. Check's own assertions write to a file each time that they pass. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            ck_abort_msg(__VA_ARGS__);                                                             \
        }                                                                                          \
    } while (0)

#define REQUIRE_OK(call) REQUIRE((call) == WP_OK, "%s failed", #call)

/* How many rounds a property test runs: `usual`, times TEST_SCALE from the environment. */
unsigned test_rounds(unsigned usual);
