/* Prometheus's text format. Names get the prefix "waypost_". Labels are written as they are given,
 * such as `route="path"`, so they must never come from a user; NULL is none. */
#pragma once

#include "json/writer.h"

enum {
    WP_BUCKET_COUNT = 12
};

/* A histogram of times, from 50 µs to a minute. A zeroed one is empty. */
typedef struct wp_histogram {
    uint64_t buckets[WP_BUCKET_COUNT]; /* not cumulative; a time over a minute is in none */
    uint64_t count;
    uint64_t sum_ns;
} wp_histogram;

void wp_histogram_add(wp_histogram *histogram, uint64_t ns);

/* Begins a metric. Its type is "counter", "gauge" or "histogram". */
void wp_write_metric(wp_writer *out, const char *name, const char *type, const char *help);

void wp_write_sample(wp_writer *out, const char *name, const char *labels, double value);
void wp_write_histogram(wp_writer *out, const char *name, const char *labels,
                        const wp_histogram *histogram);

/* A whole metric of one sample: a counter if its name ends in "_total", or else a gauge. */
void wp_write_figure(wp_writer *out, const char *name, double value, const char *help);
