/* What the handlers of whole maps share. */
#pragma once

#include "jobs/job.h"

/* Replies with the summary of a version that is in memory, once its index is built if the request
 * says to wait. The output may hold the reply's opening brace and first members. */
void wp_reply_with_summary(wp_job *job, const wp_version *version);
