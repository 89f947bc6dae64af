/* The running daemon: its parts put together, started and stopped. */
#pragma once

#include <stdbool.h>

#include "http/access.h"

/* Serves until SIGTERM or SIGINT. False, with the cause logged, if it could not start. */
bool wp_daemon_run(const wp_config *config, const wp_access *access);
