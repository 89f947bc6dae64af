#include "config.h"

#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "log.h"
#include "machine.h"
#include "store/database.h"
#include "json/suggest.h"

typedef struct flag {
    const char *member; /* its flag has dashes for underscores, and its variable is in capitals */
    size_t offset;
    const char *value_name; /* NULL unless it is a text */
    size_t least;
    size_t most;
    const char *help;
    const char *const *choices; /* ends with NULL; the member is an index */
} flag;

#define TEXT(member, value_name, help)                                                             \
    {                                                                                              \
#member, offsetof(wp_config, member), value_name, 0, 0, help                               \
    }
#define NUMBER(member, least, most, help)                                                          \
    {                                                                                              \
#member, offsetof(wp_config, member), NULL, least, most, help                              \
    }
#define CHOICE(member, text, ...)                                                                  \
    {                                                                                              \
#member, offsetof(wp_config, member), .help = (text), .choices = (const char *const[])     \
        {                                                                                          \
            __VA_ARGS__, NULL                                                                      \
        }                                                                                          \
    }
#define SWITCH(member, text)                                                                       \
    {                                                                                              \
#member, offsetof(wp_config, member), .help = (text), .choices = switch_choices            \
    }
#define LIMIT(name, fallback, most, help)                                                          \
    {#name, offsetof(wp_config, limits.name), NULL, 1, most, "limit on " help},

static const char *const switch_choices[] = {"false", "true", NULL};

static const flag flags[] = {
    TEXT(listen, "ADDRESS", "HOST:PORT, or unix:PATH; port 0 takes a free one"),
    TEXT(socket_mode, "MODE",
         "a Unix socket's permissions in octal: 660 with a group, else by umask"),
    TEXT(socket_group, "GROUP", "the name or number of the group that may use a Unix socket"),
    TEXT(maps, "DIR", "serve each map file in DIR under its name less the extension"),
    TEXT(store, "STORE", "where maps are kept: an SQLite file, a postgresql:// URL or \"memory\""),
    NUMBER(store_timeout_ms, 100, 3600000, "time that PostgreSQL may take to answer"),
    TEXT(token, "TOKEN", "the bearer token that requests must have"),
    TEXT(token_file, "FILE", "the same, from a file"),
    TEXT(read_token, "TOKEN", "a token that can query but not write"),
    TEXT(read_token_file, "FILE", "the same, from a file"),
    SWITCH(no_auth, "listen beyond loopback without a token"),
    TEXT(cors, "ORIGINS", "web pages that may call, with commas between, or *"),
    CHOICE(log_format, "the log's format", "text", "json"),
    CHOICE(log_requests, "which replies are logged", "none", "failures", "all"),
    NUMBER(workers, 1, 1024, "threads that search"),
    NUMBER(worker_nice, 0, 19, "how far their priority is below that of the loop"),
    NUMBER(inline_us, 0, 1000000, "how long a small request may run on the loop"),
    NUMBER(cache_mb, 1, 1 << 24, "memory for maps and what is derived from them"),
    NUMBER(search_mb, 1, 1 << 24, "memory for all running searches together"),
    NUMBER(requests_mb, 1, 1 << 24, "memory for the bodies, JSON and replies of all requests"),
    NUMBER(index_mb, 0, 1 << 24, "memory for building the indexes of one map; 0 builds none"),
    NUMBER(max_queue, 1, 1 << 24, "tasks waiting for a worker before requests get 503"),
    NUMBER(max_queue_ms, 1, 86400000, "time that those tasks may be expected to take"),
    NUMBER(max_connections, 1, 1 << 24, "connections open at once"),
    NUMBER(request_timeout_ms, 1, 86400000, "time to send one request"),
    NUMBER(idle_timeout_s, 1, 86400, "time before a silent or stalled connection is closed"),
    NUMBER(heartbeat_ms, 1, 86400000, "silence before a stream gets a heartbeat"),
    NUMBER(drain_ms, 0, 86400000, "time after SIGTERM that it still serves, with /readyz off"),
    NUMBER(stop_timeout_ms, 0, 86400000, "time that running requests get after that"),
    WP_LIMITS(LIMIT)};

typedef struct name {
    char text[64];
} name;

static name spell(const flag *option, bool as_variable)
{
    name spelled;
    snprintf(spelled.text, sizeof spelled.text, as_variable ? "WAYPOST_%s" : "--%s",
             option->member);
    for (char *letter = spelled.text; *letter != '\0'; letter++) {
        if (as_variable) {
            *letter = (char)toupper(*letter);
        } else if (*letter == '_') {
            *letter = '-';
        }
    }
    return spelled;
}

static size_t clamp(size_t value, size_t least, size_t most)
{
    if (value < least) {
        return least;
    }
    return value > most ? most : value;
}

static wp_config default_config(void)
{
    size_t memory_mb = wp_usable_memory_bytes() / WP_MIB;
    return (wp_config){
        .listen = "127.0.0.1:8080",
        .store = "waypost.db",
        .store_timeout_ms = 5000,
        .workers = wp_usable_cpus(),
        .worker_nice = 10,
        .inline_us = 50,
        .cache_mb = memory_mb / 2 + 1,
        .search_mb = memory_mb / 8 + 1,
        .requests_mb = memory_mb / 8 + 1,
        .index_mb = 512,
        .max_queue = 1024,
        .max_queue_ms = 2000,
        .max_connections = clamp(4 * memory_mb, 256, 16384), /* each takes 32 KB */
        .request_timeout_ms = 60000,
        .idle_timeout_s = 120,
        .heartbeat_ms = 15000,
        .stop_timeout_ms = 8000,
        .limits = wp_default_limits(),
    };
}

static void *member_of(wp_config *config, const flag *option)
{
    return (char *)config + option->offset;
}

static name list_choices(const flag *option)
{
    name list = {""};
    for (const char *const *choice = option->choices; *choice; choice++) {
        size_t length = strlen(list.text);
        snprintf(list.text + length, sizeof list.text - length, "%s%s", length > 0 ? ", " : "",
                 *choice);
    }
    return list;
}

/* What stands for a flag's value in the help. */
static const char *placeholder(const flag *option)
{
    if (option->value_name) {
        return option->value_name;
    }
    if (!option->choices) {
        return "N";
    }
    return option->choices == switch_choices ? "" : "WHICH";
}

static void print_help(void)
{
    wp_config defaults = default_config();
    printf("Usage: waypost [flags]\n"
           "       waypost copy-store FROM TO\n\n"
           "Waypost answers pathfinding queries over HTTP. It describes its routes at\n"
           "/openapi.json. Each flag is also a variable: --max-queue is WAYPOST_MAX_QUEUE.\n"
           "copy-store copies a store, which may be in use, to a new one of either kind.\n\n");
    for (const flag *option = flags; option < flags + WP_COUNT(flags); option++) {
        int width = printf("  %s %s", spell(option, false).text, placeholder(option));
        printf("%*s%s", 27 - width, "", option->help);
        if (option->choices && option->choices != switch_choices) {
            printf(": %s (%s)", list_choices(option).text, option->choices[0]);
        } else if (!option->value_name && !option->choices) {
            printf(" (%zu)", *(size_t *)member_of(&defaults, option));
        } else if (option->value_name && *(const char **)member_of(&defaults, option)) {
            printf(" (%s)", *(const char **)member_of(&defaults, option));
        }
        printf("\n");
    }
    printf("  --help, --version\n");
}

static bool choose(size_t *member, const flag *option, const char *source, const char *value)
{
    if (option->choices == switch_choices && (value[0] == '0' || value[0] == '1') &&
        value[1] == '\0') {
        value = switch_choices[value[0] - '0'];
    }
    for (*member = 0; option->choices[*member]; ++*member) {
        if (strcasecmp(option->choices[*member], value) == 0) {
            return true;
        }
    }
    wp_log("%s: expected one of %s, found \"%s\"", source, list_choices(option).text, value);
    return false;
}

static bool set(wp_config *config, const flag *option, const char *source, const char *value)
{
    if (option->choices) {
        return choose(member_of(config, option), option, source, value);
    }
    if (option->value_name) {
        *(const char **)member_of(config, option) = value;
        return true;
    }
    char *end = NULL;
    errno = 0;
    unsigned long long number = strtoull(value, &end, 10);
    if (!isdigit((unsigned char)value[0]) || *end != '\0' || errno != 0 || number < option->least ||
        number > option->most) {
        wp_log("%s: expected a whole number from %zu to %zu, found \"%s\"", source, option->least,
               option->most, value);
        return false;
    }
    *(size_t *)member_of(config, option) = number;
    return true;
}

static bool read_environment(wp_config *config)
{
    for (const flag *option = flags; option < flags + WP_COUNT(flags); option++) {
        name variable = spell(option, true);
        const char *value = getenv(variable.text);
        if (value && value[0] != '\0' && !set(config, option, variable.text, value)) {
            return false;
        }
    }
    return true;
}

static const flag *find_flag(const name *typed)
{
    name spelled[WP_COUNT(flags)];
    wp_nearest_name nearest = {.typed = typed->text};
    for (size_t i = 0; i < WP_COUNT(flags); i++) {
        spelled[i] = spell(&flags[i], false);
        if (strcmp(spelled[i].text, typed->text) == 0) {
            return &flags[i];
        }
        wp_nearest_name_offer(&nearest, spelled[i].text);
    }
    wp_log("unknown flag \"%s\"; the nearest is %s. See --help", typed->text, nearest.best);
    return NULL;
}

static wp_config_outcome read_flags(wp_config *config, char **arguments, char **end)
{
    for (char **first = arguments; arguments < end;) {
        const char *argument = *arguments++;
        if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            print_help();
            return WP_CONFIG_ANSWERED;
        }
        if (strcmp(argument, "--version") == 0) {
            printf("waypost %s\n", WP_VERSION);
            return WP_CONFIG_ANSWERED;
        }
        if (argument[0] != '-') { /* it is not logged, since it may be a secret */
            wp_log("argument %td is not a flag. See --help", arguments - first);
            return WP_CONFIG_WRONG;
        }
        name typed;
        size_t length = strcspn(argument, "=:");
        snprintf(typed.text, sizeof typed.text, "%.*s", (int)length, argument);
        const flag *option = find_flag(&typed);
        if (!option) {
            return WP_CONFIG_WRONG;
        }
        bool is_switch = option->choices == switch_choices;
        if (argument[length] == ':' ||
            (argument[length] != '=' && !is_switch && arguments == end)) {
            wp_log("%s needs a value, after a space or =", typed.text);
            return WP_CONFIG_WRONG;
        }
        const char *value = "true";
        if (argument[length] == '=') {
            value = argument + length + 1;
        } else if (!is_switch) {
            value = *arguments++;
        }
        if (!set(config, option, typed.text, value)) {
            return WP_CONFIG_WRONG;
        }
    }
    return WP_CONFIG_READY;
}

static bool check_socket_mode(const char *mode)
{
    if (mode && (mode[0] == '\0' || mode[strspn(mode, "01234567")] != '\0' ||
                 strtoul(mode, NULL, 8) > 0777)) {
        wp_log("--socket-mode: expected permissions in octal, such as 660, found \"%s\"", mode);
        return false;
    }
    return true;
}

wp_config_outcome wp_config_read(wp_config *config, int argument_count, char **arguments)
{
    *config = default_config();
    if (!read_environment(config)) {
        return WP_CONFIG_WRONG;
    }
    wp_config_outcome outcome = read_flags(config, arguments + 1, arguments + argument_count);
    if (outcome != WP_CONFIG_READY) {
        return outcome;
    }
    bool is_valid =
        wp_check_location(config->store, "--store") && check_socket_mode(config->socket_mode);
    return is_valid ? WP_CONFIG_READY : WP_CONFIG_WRONG;
}
