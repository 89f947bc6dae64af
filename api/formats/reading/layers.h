/* Choosing among an editor's layers by their names, in any case, and naming them in messages. */
#pragma once

#include "formats/reader.h"

enum {
    WP_MOST_LAYERS = 4096,
    WP_LAYER_PATH_BYTES = 256
};

typedef enum wp_layer_role {
    WP_LAYER_PLAIN,
    WP_LAYER_BLOCKS,
    WP_LAYER_WALKABLE,
} wp_layer_role;

typedef struct wp_layer_name {
    const char *leaf; /* the layer's name alone */
    const char *path; /* its groups' names and its name, with "/" between */
} wp_layer_name;

/* Some names for a message, in quotes and with commas between. A zeroed list is empty. */
typedef struct wp_name_list {
    char text[160];
    size_t count;
    bool is_cut;
} wp_name_list;

/* The longest prefix of a name that fits in `most_bytes`, in whole characters. */
wp_text wp_start_of_name(const char *name, size_t most_bytes);

/* Does nothing if the name is there already. */
void wp_name_list_add(wp_name_list *list, const char *name);

bool wp_check_layer_count(size_t count, wp_problem *problem);

/* Says that the problem is in this layer. Returns false. */
bool wp_fail_in_layer(wp_problem *problem, const char *name);

/* Takes the next item from a text with commas between them, less its spaces. False at the end. */
bool wp_next_listed(const char **rest, wp_text *item);

/* "*" in the pattern stands for any text. */
bool wp_name_matches(wp_text pattern, const char *name);

/* Whether a name contains a word that people often give to blocking layers, such as "collision". */
bool wp_name_suggests_blocking(const char *name);

/* The role that blocking_layers and walkable_layers give a layer. If both name it, it blocks. */
wp_layer_role wp_given_role(const wp_import *import, wp_layer_name layer);

/* Refuses blocking_layers or walkable_layers if it names a layer that does not exist, or matches no
 * layer. */
bool wp_check_given_layers(wp_import *import, const wp_layer_name *layers, size_t count);

/* Offers the layers as choices, and lists them. */
wp_name_list wp_offer_layers(wp_import *import, const wp_layer_name *layers, size_t count);

/* Refuses a value of `option` that is none of those that have been offered. Returns false. */
bool wp_fail_not_offered(wp_import *import, const char *option, const char *what, wp_text given,
                         const wp_name_list *known);

/* Appends a clause to the import's rule, and `names` after it unless that is NULL. With an empty
 * list it does nothing. */
void wp_add_to_rule(wp_import *import, const char *clause, const wp_name_list *names);

/* Once the file is read: warns of the names in `costs` that none of its cells has. `hint` says how
 * the format's terrains are named. */
void wp_warn_of_unused_costs(wp_import *import, const char *hint);
