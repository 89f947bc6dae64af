#include "formats/registry.h"

#define NAME(name) #name,
const char *const wp_format_names[] = {WP_FORMATS(NAME) NULL};
#undef NAME

#define ADDRESS(name) &wp_##name##_format,
static const wp_format *const formats[] = {WP_FORMATS(ADDRESS)};
#undef ADDRESS

const wp_format *wp_format_at(size_t index)
{
    return index < WP_COUNT(formats) ? formats[index] : NULL;
}

const wp_format *wp_format_of_extension(const char *extension)
{
    for (size_t i = 0; i < WP_COUNT(formats); i++) {
        if (wp_has_word(formats[i]->extensions, extension)) {
            return formats[i];
        }
    }
    return NULL;
}

bool wp_is_companion_extension(const char *extension)
{
    for (size_t i = 0; i < WP_COUNT(formats); i++) {
        const char *extensions = formats[i]->companion_extensions;
        if (extensions && wp_has_word(extensions, extension)) {
            return true;
        }
    }
    return false;
}
