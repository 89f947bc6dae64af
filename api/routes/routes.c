#include "routes.h"

const char *const wp_method_names[] = {"GET", "POST", "PUT", "DELETE", "PATCH", NULL};

#define ADDRESS(name) &wp_##name##_route,
const wp_route *const wp_routes[] = {WP_ROUTES(ADDRESS) NULL};
#undef ADDRESS
