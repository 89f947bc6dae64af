/* A ROS map is an image and a .yaml that names it. Either may be the upload's main file, and then
 * finds the other. People often rename both files and leave the old name in the .yaml, so if that
 * name is not found, the two are paired by the stems of their file names. */
#include "formats/ros/ros.h"

#include <strings.h>

#include "formats/packing/companions.h"
#include "formats/registry.h"

static bool has_key(wp_text content, const char *key)
{
    enum {
        MOST_LINES = 200
    };
    for (wp_line_cursor lines = {.rest = content};
         lines.number < MOST_LINES && wp_next_line(&lines);) {
        wp_text line = wp_trim_start(lines.line);
        if (wp_starts_with(line, key) &&
            wp_starts_with(wp_trim_start(wp_text_after(line, strlen(key))), ":")) {
            return true;
        }
    }
    return false;
}

static bool recognises(const wp_sample *sample)
{
    return has_key(sample->content, "image") &&
           (has_key(sample->content, "resolution") || has_key(sample->content, "free_thresh"));
}

static bool have_one_stem(const char *path, const char *other)
{
    size_t length = (size_t)(wp_extension(path) - path);
    return wp_extension(other) == other + length && strncasecmp(path, other, length) == 0;
}

/* Sets `*is_pair` to whether the file is a ROS .yaml for the import's image. */
static bool check_pair(wp_import *import, const wp_file *file, bool by_stem, wp_ros_map *ros,
                       bool *is_pair)
{
    const char *name = wp_last_name(import->path);
    wp_text text = file->content;
    *is_pair = false;
    if (!wp_has_word(".yaml .yml", wp_extension(file->path)) ||
        !(have_one_stem(file->path, import->path) ||
          (!by_stem && memmem(text.bytes, text.length, name, strlen(name))))) {
        return true;
    }
    wp_file yaml;
    wp_file image;
    if (!wp_find_companion(import, "", file->path, &yaml)) {
        return false;
    }
    if (!recognises(&(wp_sample){.content = yaml.content})) {
        return true;
    }
    if (!wp_read_ros_yaml(import, &yaml, ros) ||
        !wp_find_companion(import, yaml.path, ros->image, &image)) {
        return false;
    }
    *is_pair = by_stem ? !image.content.bytes : strcmp(image.path, import->path) == 0;
    return true;
}

static bool find_pairs(wp_import *import, bool by_stem, wp_ros_map *ros)
{
    size_t count = 0;
    const wp_file *file = NULL;
    for (size_t i = 0; (file = wp_bundle_file(import, i)); i++) {
        wp_ros_map found;
        bool is_pair = false;
        if (!check_pair(import, file, by_stem, &found, &is_pair)) {
            return false;
        }
        if (is_pair && !(ros->path && strcmp(ros->path, found.path) == 0)) {
            wp_import_offer(import, found.path);
            *ros = found;
            count++;
        }
    }
    return count <= 1 || wp_import_fail_ambiguous(import, "main",
                                                  "%zu ROS files describe %.100s: choose one, as "
                                                  "in main=%.100s",
                                                  count, import->path, ros->path);
}

bool wp_find_ros_map(wp_import *import, wp_ros_map *ros)
{
    *ros = import->ros ? *import->ros : (wp_ros_map){0};
    if (!ros->path && !find_pairs(import, false, ros)) {
        return false;
    }
    if (!ros->path && !find_pairs(import, true, ros)) {
        return false;
    }
    if (ros->path && strcasecmp(wp_last_name(ros->image), wp_last_name(import->path)) != 0 &&
        have_one_stem(ros->path, import->path) && !strchr(ros->image, '\\')) {
        wp_import_warn(import, "\"%.100s\" was taken for \"%.100s\"", import->path, ros->image);
    }
    if (ros->yaw != 0) {
        wp_import_warn(import, "the origin's yaw of %g was not applied", ros->yaw);
    }
    return true;
}

static const wp_format *format_of_image(const wp_file *file)
{
    wp_sample sample = {.content = wp_without_bom(file->content)};
    if (wp_png_format.recognises(&sample)) {
        return &wp_png_format;
    }
    return wp_pnm_format.recognises(&sample) ? &wp_pnm_format : NULL;
}

static bool find_image(wp_import *import, const char *name, wp_file *image)
{
    if (!wp_find_companion(import, import->path, name, image)) {
        return false;
    }
    const wp_file *file = NULL;
    for (size_t i = 0; !image->content.bytes && (file = wp_bundle_file(import, i)); i++) {
        if (have_one_stem(file->path, import->path) && format_of_image(file)) {
            *image = *file;
        }
    }
    return image->content.bytes || wp_fail_missing_companion(import, "the image", image);
}

/* Reads the .yaml, and then turns the import into an import of the image. */
static bool read_ros(wp_import *import)
{
    wp_ros_map ros;
    wp_file image;
    if (!wp_read_ros_yaml(import, &(wp_file){import->path, import->content}, &ros) ||
        !find_image(import, ros.image, &image)) {
        return false;
    }
    const wp_format *format = format_of_image(&image);
    if (!format) {
        return wp_fail(import->problem, WP_INVALID_MAP, "the image %.100s is neither PNG nor PNM",
                       image.path);
    }
    import->format = format;
    import->path = image.path;
    import->content = image.content;
    import->ros = &ros;
    bool ok = format->read(import);
    import->ros = NULL;
    return ok;
}

/* --maps serves the image, which finds this file. */
const wp_format wp_ros_format = {
    .name = "ros",
    .extensions = "",
    .may_expand = true,
    .recognises = recognises,
    .read = read_ros,
};
