/* The things that are copied on write, each against plain arrays that are copied whole. */
#include <stdio.h>

#include "base/containers/blocks.h"
#include "base/random.h"
#include "harness.h"
#include "map/features.h"
#include "search/components/component_aliases.h"

enum {
    COPIES = 4,
    PLACES = 300
};

static void count_end(void *piece)
{
    ++**(int **)piece;
}

TEST(a_piece_ends_with_its_last_holder_and_is_counted_until_then)
{
    int end_count = 0;
    int **piece = wp_ref_create(1000, count_end);
    *piece = &end_count;
    wp_ref_add_bytes((void *)piece, 5000);
    ck_assert_uint_ge(wp_ref_total_bytes(), 6000);
    ck_assert(!wp_ref_is_sole(wp_ref_retain((void *)piece)));
    wp_ref_release((void *)piece);
    ck_assert(wp_ref_is_sole((void *)piece) && end_count == 0);
    wp_ref_release((void *)piece);
    ck_assert(end_count == 1 && wp_ref_total_bytes() == 0);
    ck_assert_ptr_null(wp_ref_create(SIZE_MAX, NULL));
}

typedef struct table {
    wp_blocks blocks;
    uint32_t values[PLACES]; /* 0 where there is no block */
} table;

static void check_table(const table *before, const table *after)
{
    size_t change = before->blocks.count <= after->blocks.count
                        ? wp_blocks_next_change(&before->blocks, &after->blocks, 0)
                        : SIZE_MAX;
    for (size_t i = 0; i < after->blocks.count; i++) {
        const uint32_t *block = after->blocks.at[i];
        REQUIRE((block ? *block : 0) == after->values[i], "place %zu is wrong", i);
        REQUIRE(change == SIZE_MAX || (change == i) == (before->values[i] != after->values[i]),
                "the change at %zu", i);
        change =
            change == i ? wp_blocks_next_change(&before->blocks, &after->blocks, i + 1) : change;
    }
}

TEST(writing_to_a_table_of_blocks_leaves_its_copies_alone)
{
    wp_random random = {1};
    table tables[COPIES] = {0};
    for (size_t i = 0; i < COPIES; i++) {
        REQUIRE_OK(wp_blocks_create(&tables[i].blocks, 1, sizeof(uint32_t)));
    }
    for (uint32_t round = 1; round < test_rounds(5000); round++) {
        table *chosen = &tables[wp_random_below(&random, COPIES)];
        const table *other = &tables[wp_random_below(&random, COPIES)];
        size_t place = wp_random_below(&random, 1 + round / 10 % PLACES);
        uint32_t choice = wp_random_below(&random, 8);
        REQUIRE_OK(wp_blocks_grow(&chosen->blocks, place + 1));
        if (choice == 0) {
            table copy = *other;
            copy.blocks = wp_blocks_share(&other->blocks);
            wp_blocks_destroy(&chosen->blocks);
            *chosen = copy;
        } else if (choice == 1) {
            REQUIRE_OK(wp_blocks_put(&chosen->blocks, place, NULL));
            chosen->values[place] = 0;
        } else {
            chosen->values[place] = *(uint32_t *)wp_blocks_write(&chosen->blocks, place) = round;
        }
        check_table(chosen, other);
        check_table(other, chosen);
    }
    for (size_t i = 0; i < COPIES; i++) {
        wp_blocks_destroy(&tables[i].blocks);
    }
}

typedef struct list {
    wp_features features;
    uint32_t rounds[PLACES]; /* in which the feature of each id was added; 0 if it is absent */
} list;

static void toggle(list *mine, uint32_t place, uint32_t round)
{
    char id[16];
    snprintf(id, sizeof id, "%u", place);
    const wp_feature *found = wp_features_find(&mine->features, id);
    REQUIRE((found ? found->shape.numbers[1] : 0) == mine->rounds[place], "id %s", id);
    wp_shape shape = {WP_SHAPE_POINT, {place, round}, .id = id};
    REQUIRE_OK(
        found ? wp_features_remove(&mine->features, found)
              : wp_features_add(&mine->features, WP_FEATURE_REGION, &shape, wp_shape_box(&shape)));
    mine->rounds[place] = found ? 0 : round;
}

/* It has, in order, those of `own` below `end` that `other` has not. */
static void check_listed(wp_feature_list *found, const list *mine, const list *other, size_t end)
{
    size_t count = 0;
    for (size_t i = 0; i < end; i++) {
        count += mine->rounds[i] != 0 && mine->rounds[i] != other->rounds[i];
    }
    REQUIRE(found->count == count, "%zu features, not %zu", found->count, count);
    for (size_t i = 0; i < found->count; i++) {
        const double *numbers = found->items[i]->shape.numbers;
        size_t place = (size_t)numbers[0];
        REQUIRE(place < end && mine->rounds[place] == numbers[1] &&
                    other->rounds[place] != numbers[1] &&
                    (i == 0 || found->items[i - 1]->shape.numbers[1] < numbers[1]),
                "feature %zu", i);
    }
    WP_ARRAY_FREE(found);
}

TEST(a_list_of_features_keeps_its_order_and_knows_how_it_differs_from_an_ancestor)
{
    static const list empty;
    wp_random random = {2};
    list mine = {0};
    list old = {0};
    for (uint32_t round = 1; round < test_rounds(4000); round++) {
        if (wp_random_below(&random, round / 500 % 2 ? 200 : 5) == 0) {
            wp_features_destroy(&old.features);
            old = mine;
            old.features = wp_features_share(&mine.features);
        }
        toggle(&mine, wp_random_below(&random, PLACES), round);
        wp_feature_list removed = {0};
        wp_feature_list added = {0};
        REQUIRE_OK(wp_features_compare(&old.features, &mine.features, &removed, &added));
        check_listed(&removed, &old, &mine, PLACES);
        check_listed(&added, &mine, &old, PLACES);
        size_t last = wp_random_below(&random, PLACES);
        REQUIRE_OK(
            wp_features_within(&old.features, &(wp_box){.high = {(double)last, 1e9}}, &added));
        check_listed(&added, &old, &empty, last + 1);
    }
    wp_features_destroy(&old.features);
    ck_assert_uint_eq(wp_features_footprint(&mine.features).whole_bytes, wp_ref_total_bytes());
    wp_features_destroy(&mine.features);
}

TEST(aliases_give_each_merged_label_the_least_of_its_set)
{
    wp_random random = {3};
    uint32_t least[PLACES];
    for (uint32_t i = 0; i < PLACES; i++) {
        least[i] = i;
    }
    const wp_component_aliases *aliases = NULL;
    for (int round = 0; round < 2 * PLACES; round++) {
        uint32_t a = wp_random_below(&random, PLACES);
        uint32_t b = wp_random_below(&random, PLACES);
        const wp_component_aliases *old = wp_ref_retain(aliases);
        REQUIRE_OK(wp_component_aliases_merge(&aliases, a, b));
        uint32_t kept = least[a] < least[b] ? least[a] : least[b];
        uint32_t gone = least[a] + least[b] - kept;
        for (uint32_t i = 0; i < PLACES; i++) {
            REQUIRE(wp_component_aliases_find(old, i) == least[i], "label %u was changed", i);
            least[i] = least[i] == gone ? kept : least[i];
            REQUIRE(wp_component_aliases_find(aliases, i) == least[i], "label %u", i);
        }
        wp_ref_release(old);
    }
    wp_ref_release(aliases);
}
