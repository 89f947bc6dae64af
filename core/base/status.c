#include "base/status.h"

const char *wp_status_message(wp_status status)
{
#define MESSAGE(name, message) [name] = (message),
    static const char *const messages[] = {WP_STATUSES(MESSAGE)};
#undef MESSAGE
    return messages[status];
}
