#include "machine.h"

#include <sched.h>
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
