#include "machine.h"

#include <math.h>
#include <sched.h>
#include <time.h>
#include <uv.h>

#include "cgroup.h"

static wp_cgroup_limits process_limits(void)
{
    return wp_read_cgroup_limits("/proc/self/cgroup", "/sys/fs/cgroup");
}

size_t wp_usable_cpus(void)
{
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return (size_t)ceil(fmin(count, process_limits().cpus));
}

size_t wp_usable_memory_bytes(void)
{
    return (size_t)fmin((double)uv_get_total_memory(), process_limits().memory_bytes);
}

double wp_thread_cpu_s(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

uint64_t wp_date_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}
