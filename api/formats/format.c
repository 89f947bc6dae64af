#include "formats/format.h"

#include <stdio.h>

#include "formats/native/features.h"
#include "formats/native/placement.h"
#include "formats/options.h"
#include "formats/packing/companions.h"
#include "formats/packing/unpacking.h"
#include "formats/recognition.h"

/* Adds the file's name to a problem. A problem on the first line may mean that the format was
 * misjudged, so advice on that is added too. */
static bool fail_in_map(wp_import *import)
{
    wp_problem *problem = import->problem;
    const char *doubt = problem->line == 1 ? wp_recognition_doubt(import) : NULL;
    if (doubt) {
        size_t length = strlen(problem->detail);
        snprintf(problem->detail + length, sizeof problem->detail - length, ". %s", doubt);
    }
    return problem->code != WP_OVERLOADED && wp_fail_in_file(import, import->path);
}

bool wp_import_open(wp_import *import)
{
    import->path = import->path ? import->path : "";
    return wp_unpack(import) && (wp_recognise(import) || fail_in_map(import)) &&
           wp_check_file_options(import);
}

bool wp_import_read(wp_import *import)
{
    if (!import->format && !wp_import_open(import)) {
        return false;
    }
    if (!import->format->read(import)) {
        return fail_in_map(import);
    }
    /* The features of a fork or of a generated map are read later, once its ground exists. */
    bool has_ground = !import->options->fork.json && !import->options->generate.json;
    return wp_read_placement(import) && (!has_ground || wp_read_features(import));
}

void wp_import_free(wp_import *import)
{
    wp_description_free(&import->description);
    wp_bundle_destroy(import->bundle);
    import->bundle = NULL;
    wp_arena_free(&import->scratch);
    wp_arena_free(&import->packed_json);
    wp_writer_free(&import->warnings);
    wp_writer_free(&import->choices);
}
