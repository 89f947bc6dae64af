/* Writes a problem as the JSON object that RFC 9457 describes. */
#pragma once

#include "engine/base/problem.h"
#include "json/writer.h"

int wp_problem_http_status(const wp_problem *problem);

void wp_write_problem(wp_writer *writer, const wp_problem *problem);
