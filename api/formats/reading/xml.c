#include "formats/reading/xml.h"

#include <expat.h>
#include <limits.h>
#include <stdio.h>

#include "json/text.h"

/* expat 2.9 added these two, and deprecated the ones that earlier versions have. */
#if XML_MAJOR_VERSION == 2 && XML_MINOR_VERSION < 9
#define XML_GetCurrentLineNumber64 XML_GetCurrentLineNumber
#define XML_GetCurrentColumnNumber64 XML_GetCurrentColumnNumber
#endif

enum {
    MOST_DEPTH = 256
};

typedef struct parsing {
    XML_Parser parser;
    wp_arena *arena;
    size_t limit_bytes;
    wp_problem *problem;
    wp_xml *open;   /* the innermost element that has not ended */
    wp_xml *closed; /* its last child so far or, at the end, the root */
    size_t depth;
    wp_writer text; /* since the last tag */
    bool has_stopped;
} parsing;

/* expat may still call a handler or two afterwards. */
static void stop(parsing *parse)
{
    parse->has_stopped = true;
    XML_StopParser(parse->parser, XML_FALSE);
}

static void *allocate(parsing *parse, size_t bytes)
{
    bool fits = parse->arena->total_bytes + bytes <= parse->limit_bytes;
    void *memory = fits ? wp_arena_allocate(parse->arena, bytes, 1) : NULL;
    if (!fits) {
        wp_fail(parse->problem, WP_TOO_LARGE,
                "the XML takes over %zu bytes to read (--max-json-bytes)", parse->limit_bytes);
    } else if (!memory) {
        wp_check(parse->problem, WP_NO_MEMORY);
    }
    if (!memory) {
        stop(parse);
    }
    return memory;
}

static void begin_element(void *context, const char *name, const char **attributes)
{
    parsing *parse = context;
    size_t count = 0;
    size_t bytes = sizeof(wp_xml) + sizeof(char *) + strlen(name) + 1;
    for (; attributes[count]; count++) {
        bytes += sizeof(char *) + strlen(attributes[count]) + 1;
    }
    if (++parse->depth > MOST_DEPTH) {
        wp_fail(parse->problem, WP_INVALID_MAP, "elements are nested over %d deep", MOST_DEPTH);
        stop(parse);
    }
    wp_xml *element = parse->has_stopped ? NULL : allocate(parse, bytes);
    if (!element) {
        return;
    }
    char *room = (char *)&element->attributes[count + 1];
    *element = (wp_xml){room, {"", 0}, XML_GetCurrentLineNumber64(parse->parser), parse->open};
    room = stpcpy(room, name) + 1;
    for (size_t i = 0; i < count; i++) {
        element->attributes[i] = room;
        room = stpcpy(room, attributes[i]) + 1;
    }
    element->attributes[count] = NULL;
    if (parse->open) {
        *(parse->closed ? &parse->closed->next : &parse->open->first_child) = element;
    }
    parse->open = element;
    parse->closed = NULL;
    wp_writer_rewind(&parse->text, 0);
}

static void end_element(void *context, const char *name)
{
    (void)name;
    parsing *parse = context;
    if (parse->has_stopped) {
        return;
    }
    wp_text text = wp_writer_text(&parse->text);
    char *copy = text.length > 0 && !parse->closed ? allocate(parse, text.length + 1) : NULL;
    if (copy) {
        copy[text.length] = '\0';
        parse->open->text = (wp_text){memcpy(copy, text.bytes, text.length), text.length};
    }
    parse->closed = parse->open;
    parse->open = parse->open->parent;
    parse->depth--;
}

static void add_text(void *context, const char *bytes, int length)
{
    parsing *parse = context;
    wp_write_bytes(&parse->text, bytes, (size_t)length);
    if (!wp_check_writer(parse->problem, &parse->text)) {
        stop(parse);
    }
}

static void begin_doctype(void *context, const char *name, const char *system_id,
                          const char *public_id, int has_declarations)
{
    (void)name;
    (void)system_id;
    (void)public_id;
    parsing *parse = context;
    if (has_declarations) {
        wp_fail(parse->problem, WP_INVALID_MAP,
                "the XML has declarations in its DOCTYPE, and entities are never expanded: save "
                "it without them");
        stop(parse);
    }
}

static void *allocate_for_expat(size_t size)
{
    return wp_allocate(size, 1);
}

static void *reallocate_for_expat(void *memory, size_t size)
{
    return wp_reallocate(memory, size, 1);
}

static void explain_failure(const parsing *parse)
{
    enum XML_Error error = XML_GetErrorCode(parse->parser);
    size_t line = XML_GetCurrentLineNumber64(parse->parser);
    if (error == XML_ERROR_NO_MEMORY) {
        wp_check(parse->problem, WP_NO_MEMORY);
    } else if (!parse->has_stopped) {
        wp_fail(parse->problem, WP_INVALID_MAP, "not valid XML at line %zu, column %zu: %s", line,
                (size_t)XML_GetCurrentColumnNumber64(parse->parser) + 1, XML_ErrorString(error));
    }
    if (parse->problem->code == WP_INVALID_MAP) {
        wp_fail_on_line(parse->problem, line);
    }
}

/* UTF-16 has already been converted to UTF-8, so Latin-1 is the only declared encoding to
 * honour. */
static const char *encoding_of(wp_text text)
{
    char start[64];
    snprintf(start, sizeof start, "%.*s", (int)wp_min((double)text.length, sizeof start),
             text.bytes);
    return strcasestr(start, "ISO-8859-1") ? "ISO-8859-1" : "UTF-8";
}

const wp_xml *wp_xml_parse(wp_arena *arena, wp_text text, size_t limit_bytes, wp_problem *problem)
{
    static const XML_Memory_Handling_Suite memory = {allocate_for_expat, reallocate_for_expat,
                                                     wp_free};
    if (text.length > INT_MAX) {
        wp_fail(problem, WP_TOO_LARGE, "the XML is over 2 GiB long");
        return NULL;
    }
    text = wp_trim_start(text);
    parsing parse = {XML_ParserCreate_MM(encoding_of(text), &memory, NULL), arena, limit_bytes,
                     problem};
    if (!parse.parser) {
        wp_check(problem, WP_NO_MEMORY);
        return NULL;
    }
    XML_SetUserData(parse.parser, &parse);
    XML_SetElementHandler(parse.parser, begin_element, end_element);
    XML_SetCharacterDataHandler(parse.parser, add_text);
    XML_SetStartDoctypeDeclHandler(parse.parser, begin_doctype);
    bool is_read = XML_Parse(parse.parser, text.bytes, (int)text.length, XML_TRUE) == XML_STATUS_OK;
    if (!is_read) {
        explain_failure(&parse);
    }
    XML_ParserFree(parse.parser);
    wp_writer_free(&parse.text);
    return is_read ? parse.closed : NULL;
}

const char *wp_xml_attribute(const wp_xml *element, const char *name)
{
    for (const char *const *pair = element->attributes; *pair; pair += 2) {
        if (strcmp(pair[0], name) == 0) {
            return pair[1];
        }
    }
    return NULL;
}
