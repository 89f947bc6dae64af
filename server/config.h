/* The daemon's settings, from its flags and its environment. */
#pragma once

#include "engine/tasks/limits.h"

/* In the order of their flags' choices. */
enum {
    WP_LOG_TEXT,
    WP_LOG_JSON
};

enum {
    WP_LOG_NONE,
    WP_LOG_FAILURES,
    WP_LOG_ALL
};

/* A text that was not given is NULL. */
typedef struct wp_config {
    const char *listen;
    const char *socket_mode; /* in octal */
    const char *socket_group;
    const char *store; /* a path, a URL or "memory" */
    const char *maps;  /* NULL if there is no such folder */
    size_t store_timeout_ms;
    const char *token;
    const char *token_file;
    const char *read_token;
    const char *read_token_file;
    const char *cors;
    size_t no_auth;
    size_t log_format;
    size_t log_requests;
    size_t workers;
    size_t worker_nice;
    size_t inline_us;
    size_t cache_mb;
    size_t search_mb;
    size_t index_mb;
    size_t requests_mb;
    size_t max_queue;
    size_t max_queue_ms;
    size_t max_connections;
    size_t request_timeout_ms;
    size_t idle_timeout_s;
    size_t heartbeat_ms;
    size_t drain_ms;
    size_t stop_timeout_ms;
    wp_limits limits;
} wp_config;

typedef enum wp_config_outcome {
    WP_CONFIG_READY,
    WP_CONFIG_ANSWERED, /* --help or --version was printed */
    WP_CONFIG_WRONG,    /* the cause was logged */
} wp_config_outcome;

/* The config points into `arguments` and the environment. */
wp_config_outcome wp_config_read(wp_config *config, int argument_count, char **arguments);
