/* What the handlers of whole maps share. */
#pragma once

#include "jobs/job.h"

/* Writes the summary of a version that is in memory, less its closing brace, and sets the ETag. */
void wp_begin_summary_reply(wp_job *job, const wp_version *version);

/* All of that reply. */
void wp_reply_with_summary(wp_job *job, const wp_version *version);
