#include "http/connection.h"

#include "base/assert.h"

void wp_connection_suspend(wp_connection *connection)
{
    WP_ASSERT(!wp_list_node_is_listed(&connection->suspended));
    MHD_suspend_connection(connection->mhd);
    wp_list_insert(&connection->http->suspended, &connection->suspended);
}

void wp_connection_resume(wp_connection *connection)
{
    if (wp_list_node_is_listed(&connection->suspended)) {
        wp_list_remove(&connection->suspended);
        MHD_resume_connection(connection->mhd);
        wp_http_wake(connection->http);
    }
}

void wp_connection_abort(wp_connection *connection)
{
    wp_job_release(connection->job);
    connection->job = NULL;
    connection->phase = WP_ABORTED;
    wp_connection_resume(connection);
}
