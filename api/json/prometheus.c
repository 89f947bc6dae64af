#include "json/prometheus.h"

#include <stdio.h>

static const uint64_t bounds_us[WP_BUCKET_COUNT] = {
    50, 100, 250, 500, 1000, 2500, 10000, 50000, 250000, 1000000, 5000000, 60000000};

void wp_histogram_add(wp_histogram *histogram, uint64_t ns)
{
    histogram->count++;
    histogram->sum_ns += ns;
    for (size_t i = 0; i < WP_BUCKET_COUNT; i++) {
        if (ns <= bounds_us[i] * 1000) {
            histogram->buckets[i]++;
            return;
        }
    }
}

void wp_write_metric(wp_writer *out, const char *name, const char *type, const char *help)
{
    char lines[512];
    snprintf(lines, sizeof lines, "# HELP waypost_%s %s\n# TYPE waypost_%s %s\n", name, help, name,
             type);
    wp_write(out, lines);
}

static void write_sample(wp_writer *out, const char *name, const char *suffix, const char *labels,
                         double value)
{
    char start[256];
    snprintf(start, sizeof start, "waypost_%s%s%s%s%s ", name, suffix, labels ? "{" : "",
             labels ? labels : "", labels ? "}" : "");
    wp_write(out, start);
    wp_write_number(out, value);
    wp_write(out, "\n");
}

void wp_write_sample(wp_writer *out, const char *name, const char *labels, double value)
{
    write_sample(out, name, "", labels, value);
}

void wp_write_histogram(wp_writer *out, const char *name, const char *labels,
                        const wp_histogram *histogram)
{
    char bucket[160];
    size_t length = (size_t)snprintf(bucket, sizeof bucket, "%.100s%sle=", labels ? labels : "",
                                     labels ? "," : "");
    uint64_t count = 0;
    for (size_t i = 0; i < WP_BUCKET_COUNT; i++) {
        count += histogram->buckets[i];
        snprintf(bucket + length, sizeof bucket - length, "\"%g\"", (double)bounds_us[i] / 1e6);
        write_sample(out, name, "_bucket", bucket, (double)count);
    }
    snprintf(bucket + length, sizeof bucket - length, "\"+Inf\"");
    write_sample(out, name, "_bucket", bucket, (double)histogram->count);
    write_sample(out, name, "_sum", labels, (double)histogram->sum_ns / 1e9);
    write_sample(out, name, "_count", labels, (double)histogram->count);
}

void wp_write_figure(wp_writer *out, const char *name, double value, const char *help)
{
    const char *last_word = strrchr(name, '_');
    wp_write_metric(out, name, last_word && strcmp(last_word, "_total") == 0 ? "counter" : "gauge",
                    help);
    wp_write_sample(out, name, NULL, value);
}
