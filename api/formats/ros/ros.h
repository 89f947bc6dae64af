/* The .yaml that ROS's map server keeps beside an image. */
#pragma once

#include "formats/reader.h"

typedef struct wp_ros_map {
    const char *path; /* of the .yaml; NULL if there is none */
    const char *image;
    double resolution;
    wp_point origin; /* of the image's bottom left corner, with y upwards */
    double yaw;
    double occupied_thresh; /* both are inclusive */
    double free_thresh;
    bool negates;    /* white is occupied */
    bool is_raw;     /* a pixel's value is a percentage */
    bool is_scaled;  /* the greys between the thresholds are graded, not unknown */
    bool is_trinary; /* as the map saver writes by default: black, white and one grey */
} wp_ros_map;

/* Finds and reads the .yaml of the image that is being imported, if one was sent. */
bool wp_find_ros_map(wp_import *import, wp_ros_map *ros);

/* Reads a .yaml. The result's strings are in the import's scratch memory. */
bool wp_read_ros_yaml(wp_import *import, const wp_file *file, wp_ros_map *ros);
