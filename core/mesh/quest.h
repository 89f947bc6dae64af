/* What a search on a mesh keeps if it has goals or links, whatever its algorithm. */
#pragma once

#include "mesh/sites.h"
#include "mesh/wave.h"

/* A shared piece, which the search holds. */
typedef struct wp_quest {
    wp_aim aim; /* without goals, at the search's `goal` */
    wp_sites sites;
    wp_wave wave; /* for seek.c */
    void *owner;  /* for portals.c */
    size_t declared_bytes;
} wp_quest;

static inline bool wp_needs_quest(const wp_search *search)
{
    return search->options.goals || search->options.movement.passages;
}

wp_status wp_quest_create(wp_quest **created, const wp_mesh *mesh, wp_search *search);

/* After each step, so that the pool can count it. */
void wp_quest_declare_memory(wp_quest *quest);
