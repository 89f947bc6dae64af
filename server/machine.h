/* What this process may use of the machine. */
#pragma once

#include <stddef.h>

size_t wp_usable_cpus(void);
size_t wp_usable_memory_bytes(void);
