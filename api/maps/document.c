#include "maps/document.h"

static void destroy_document(void *object)
{
    wp_arena_free(&((wp_document *)object)->arena);
}

const wp_document *wp_document_parse(const wp_writer *text, wp_problem *problem)
{
    wp_document *document = wp_ref_create(sizeof *document, destroy_document);
    if (!document || !wp_check_writer(problem, text)) {
        wp_check(problem, WP_NO_MEMORY);
    } else if ((document->json =
                    wp_json_parse(&document->arena, wp_writer_text(text), SIZE_MAX, problem))) {
        wp_ref_add_bytes(document, document->arena.total_bytes);
        return document;
    }
    wp_ref_release(document);
    return NULL;
}
