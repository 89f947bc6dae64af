/* Reads a container's limits. libuv reports neither the CPU quota nor cgroup v2's memory limit. */
#pragma once

typedef struct wp_cgroup_limits {
    double cpus; /* each is INFINITY where there is no limit */
    double memory_bytes;
} wp_cgroup_limits;

/* The tightest limits of the process's control groups and their parents. `membership` is a file
 * like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup. */
wp_cgroup_limits wp_read_cgroup_limits(const char *membership, const char *mount);
