#include <stdlib.h>
#include <string.h>

#include "base/containers/arena.h"
#include "base/containers/blocks.h"
#include "base/containers/heap.h"
#include "base/random.h"
#include "harness.h"
#include "search/nodes.h"

TEST(heap_gives_the_least_key_under_any_mix_of_pushes_and_pops)
{
    wp_random random = {1};
    wp_heap heap = {0};
    wp_heap_key plain[400];
    size_t count = 0;
    for (int round = 0; round < 20000; round++) {
        bool grows = wp_random_below(&random, 100) < (round / 1000 % 2 ? 30U : 70U);
        if (count == 0 || (grows && count < WP_COUNT(plain))) {
            plain[count] = (wp_heap_key)wp_random_below(&random, 9) << 64 | wp_random_bits(&random);
            REQUIRE(wp_heap_reserve(&heap, 1), "no memory");
            wp_heap_push(&heap, plain[count++]);
            continue;
        }
        size_t least = 0;
        for (size_t i = 0; i < count; i++) {
            least = plain[i] < plain[least] ? i : least;
        }
        REQUIRE(wp_heap_pop(&heap) == plain[least], "wrong key in round %d", round);
        plain[least] = plain[--count];
    }
    WP_ARRAY_FREE(&heap);
}

TEST(random_matches_the_published_splitmix64_sequence)
{
    wp_random random = {1234567};
    ck_assert_uint_eq(wp_random_bits(&random), 6457827717110365317U);
    ck_assert_uint_eq(wp_random_bits(&random), 3203168211198807973U);
}

TEST(allocation_refuses_sizes_that_overflow)
{
    wp_arena arena = {0};
    ck_assert_ptr_null(wp_allocate(SIZE_MAX / 2, 4));
    ck_assert_ptr_null(wp_arena_allocate(&arena, SIZE_MAX / 2, 4));
}

TEST(an_array_that_cannot_grow_keeps_its_items)
{
    WP_ARRAY(int) numbers = {0};
    ck_assert(WP_PUSH(&numbers, 7));
    wp_memory_fail_at(1);
    ck_assert(!WP_RESERVE(&numbers, 100000));
    ck_assert_uint_eq(numbers.count, 1);
    ck_assert_int_eq(numbers.items[0], 7);
    WP_ARRAY_FREE(&numbers);
}

TEST(only_blocks_that_repeat_one_word_are_shared)
{
    const uint32_t contents[][3] = {{5, 5, 5}, {5, 5, 6}, {5, 5, 5}, {21, 21, 21}};
    wp_blocks blocks;
    REQUIRE_OK(wp_blocks_create(&blocks, WP_COUNT(contents), sizeof contents[0]));
    for (size_t i = 0; i < WP_COUNT(contents); i++) {
        REQUIRE_OK(wp_blocks_store(&blocks, i, contents[i]));
        ck_assert_int_eq(memcmp(blocks.at[i], contents[i], sizeof contents[i]), 0);
    }
    ck_assert_ptr_eq(blocks.at[0], blocks.at[2]);
    wp_blocks_destroy(&blocks);
}

TEST(records_are_forgotten_even_when_the_stamp_wraps)
{
    wp_nodes nodes = {.stamp = UINT32_MAX - 9};
    for (int search = 0; search < 8; search++) {
        REQUIRE_OK(wp_nodes_begin(&nodes, 1000, search % 3 == 0));
        ck_assert(!wp_record_is_seen(&nodes, wp_nodes_at(&nodes, 700)));
        wp_nodes_write(&nodes, 700)->stamp = nodes.stamp + 1;
        ck_assert(wp_record_is_closed(&nodes, wp_nodes_at(&nodes, 700)));
    }
    wp_nodes_free(&nodes);
}
