#include "machine.h"

#include <sched.h>
#include <time.h>
#include <uv.h>

size_t wp_usable_cpus(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

size_t wp_usable_memory_bytes(void)
{
    uint64_t total = uv_get_total_memory();
    uint64_t allowed = uv_get_constrained_memory();
    return allowed > 0 && allowed < total ? allowed : total;
}

uint64_t wp_date_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}
