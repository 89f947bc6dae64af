/* Tiled's maps, as XML or JSON. A map is read whole (loading.h), rules are chosen for what blocks
 * (rules.h), and then its cells and shapes are laid out (ground.h). */
#include "formats/tiled/ground.h"
#include "formats/tiled/loading.h"
#include "formats/tiled/placing.h"

static bool recognises(const wp_sample *sample)
{
    json_t *json = sample->json;
    return wp_text_is(sample->xml_root, "map") ||
           (json_is_array(json_object_get(json, "layers")) &&
            (json_object_get(json, "tilewidth") || json_object_get(json, "orientation")));
}

static bool read_tiled(wp_import *import)
{
    wp_tiled map;
    wp_tiled_rules rules;
    bool ok = wp_tiled_read(&map, import) &&
              (wp_tiled_has_area(&map) ||
               wp_fail(import->problem, WP_INVALID_MAP,
                       "tiles of %g x %g pixels are too thin to make a grid of this orientation",
                       map.tile_size.x, map.tile_size.y)) &&
              wp_tiled_decide(&map, &rules) && wp_tiled_describe(&map, &rules);
    wp_warn_of_unused_costs(import, "A terrain is the class of a tile that has a cost property");
    wp_tiled_free(&map);
    return ok;
}

const wp_format wp_tiled_format = {
    .name = "tiled",
    .extensions = ".tmx .tmj",
    .companion_extensions = ".tsx .tsj .tx .tj",
    .syntax = WP_SYNTAX_XML | WP_SYNTAX_JSON,
    .options = "blocking_layers blocking_property walkable_layers tile_shapes empty kind",
    .may_expand = true,
    .has_companions = true,
    .recognises = recognises,
    .read = read_tiled,
};
