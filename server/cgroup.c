#include "cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads a file's first number, divided by its second if it has one. Returns INFINITY for "max", for
 * -1 and for a missing file. */
static double read_amount(const char *folder, const char *name)
{
    char path[PATH_MAX];
    char text[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    char *rest = NULL;
    double amount = strtod(text, &rest);
    double period = strtod(rest, NULL);
    if (!(amount > 0)) {
        return INFINITY;
    }
    return period > 0 ? amount / period : amount;
}

static void apply_limits(wp_cgroup_limits *limits, const char *folder)
{
    double period = read_amount(folder, "cpu.cfs_period_us");
    double quota = read_amount(folder, "cpu.cfs_quota_us");
    limits->cpus = fmin(fmin(limits->cpus, read_amount(folder, "cpu.max")),
                        isfinite(period) ? quota / period : INFINITY);
    limits->memory_bytes = fmin(fmin(limits->memory_bytes, read_amount(folder, "memory.max")),
                                read_amount(folder, "memory.limit_in_bytes"));
}

/* Applies the limits of a group and of each ancestor, ending with the mount itself. In a container
 * the mount is often the group's folder. */
static void apply_ancestors(wp_cgroup_limits *limits, const char *mount, const char *controllers,
                            char *group)
{
    for (;;) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group);
        apply_limits(limits, folder);
        char *slash = strrchr(group, '/');
        if (!slash) {
            return;
        }
        *slash = '\0';
    }
}

wp_cgroup_limits wp_read_cgroup_limits(const char *membership, const char *mount)
{
    wp_cgroup_limits limits = {INFINITY, INFINITY};
    FILE *file = fopen(membership, "re");
    char line[PATH_MAX];
    while (file && fgets(line, sizeof line, file)) {
        /* As in "4:cpu,cpuacct:/group". Version 2 names no controllers. */
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(controllers + 1, ':') : NULL;
        if (group) {
            *group = '\0';
            apply_ancestors(&limits, mount, controllers + 1, group + 1);
        }
    }
    if (file) {
        fclose(file);
    }
    return limits;
}
