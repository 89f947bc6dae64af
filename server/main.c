#include <stdlib.h>

#include "daemon.h"

enum {
    EXIT_USAGE = 2
};

int main(int argument_count, char **arguments)
{
    wp_config config;
    wp_config_outcome outcome = wp_config_read(&config, argument_count, arguments);
    if (outcome != WP_CONFIG_READY) {
        return outcome == WP_CONFIG_ANSWERED ? EXIT_SUCCESS : EXIT_USAGE;
    }
    return wp_daemon_run(&config) ? EXIT_SUCCESS : EXIT_FAILURE;
}
