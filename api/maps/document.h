/* The JSON that a snapshot carries for the layers above the engine: its profiles and its notes. */
#pragma once

#include "engine/catalog/snapshot.h"
#include "json/json.h"

struct wp_document {
    wp_arena arena;
    json_t *json;
};

/* Returns a reference, or NULL with the problem set. */
const wp_document *wp_document_parse(const wp_writer *text, wp_problem *problem);

/* NULL if the snapshot has none yet. */
static inline json_t *wp_snapshot_profiles(const wp_snapshot *snapshot)
{
    return snapshot->profiles ? snapshot->profiles->json : NULL;
}
