/* What this process may use of the machine, and its date. */
#pragma once

#include <stddef.h>
#include <stdint.h>

size_t wp_usable_cpus(void);
size_t wp_usable_memory_bytes(void);

/* The processor time of the calling thread. */
double wp_thread_cpu_s(void);

/* Milliseconds since 1970. */
uint64_t wp_date_ms(void);
