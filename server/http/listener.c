#include "http/listener.h"

#include <errno.h>
#include <grp.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "log.h"

static const char unix_prefix[] = "unix:";

/* -1 on failure, with errno set. */
static int bind_to(const struct sockaddr *address, socklen_t length)
{
    int listening = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listening < 0) {
        return -1;
    }
    int yes = 1;
    setsockopt(listening, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    if (bind(listening, address, length) != 0) {
        int cause = errno;
        close(listening);
        errno = cause;
        return -1;
    }
    return listening;
}

/* A process that was killed leaves its socket's file behind. Anything else there is left alone. */
static void remove_if_stale(const struct sockaddr_un *address)
{
    struct stat status;
    if (lstat(address->sun_path, &status) != 0 || !S_ISSOCK(status.st_mode)) {
        return;
    }
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (probe < 0) {
        return;
    }
    if (connect(probe, (const struct sockaddr *)address, sizeof *address) != 0 &&
        errno == ECONNREFUSED) {
        unlink(address->sun_path);
    }
    close(probe);
}

/* open_unix, resolve and open_tcp return the cause of a failure, or NULL on success. */

static const char *open_unix(wp_listener *listener, const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (path[0] == '\0' || strlen(path) >= sizeof address.sun_path) {
        return "a socket's path must have 1 to 107 bytes";
    }
    memcpy(address.sun_path, path, strlen(path) + 1);
    remove_if_stale(&address);
    listener->socket = bind_to((const struct sockaddr *)&address, sizeof address);
    if (listener->socket < 0) {
        return strerror(errno);
    }
    listener->unix_path = path;
    snprintf(listener->description, sizeof listener->description, "%s%s", unix_prefix, path);
    return NULL;
}

static void describe_tcp(wp_listener *listener)
{
    struct sockaddr_storage bound = {0};
    socklen_t length = sizeof bound;
    char host[64] = "";
    char port[8] = "";
    getsockname(listener->socket, (struct sockaddr *)&bound, &length);
    getnameinfo((struct sockaddr *)&bound, length, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(listener->description, sizeof listener->description,
             strchr(host, ':') ? "http://[%s]:%s" : "http://%s:%s", host, port);
}

static const char *resolve(const char *address, char *host, size_t host_size,
                           struct addrinfo **found)
{
    const char *colon = strrchr(address, ':');
    const char *port = colon ? colon + 1 : "";
    if (port[0] == '\0' || port[strspn(port, "0123456789")] != '\0' ||
        strtoul(port, NULL, 10) > UINT16_MAX) {
        return "expected HOST:PORT, with a port up to 65535, or unix:PATH";
    }
    size_t brackets = address[0] == '[' && colon[-1] == ']';
    snprintf(host, host_size, "%.*s", (int)((size_t)(colon - address) - 2 * brackets),
             address + brackets);

    struct addrinfo hints = {.ai_flags = AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    int error = getaddrinfo(host[0] != '\0' ? host : NULL, port, &hints, found);
    return error != 0 ? gai_strerror(error) : NULL;
}

static const char *open_tcp(wp_listener *listener, const char *address)
{
    char host[NI_MAXHOST];
    struct addrinfo *found = NULL;
    const char *cause = resolve(address, host, sizeof host, &found);
    if (cause) {
        return cause;
    }
    int error = 0;
    for (const struct addrinfo *each = found; each && listener->socket < 0; each = each->ai_next) {
        listener->socket = bind_to(each->ai_addr, each->ai_addrlen);
        error = errno;
        if (error == EADDRINUSE) {
            break; /* otherwise two daemons could share a name, one on each address */
        }
    }
    freeaddrinfo(found);
    if (listener->socket < 0) {
        return strerror(error);
    }
    describe_tcp(listener);
    return NULL;
}

static void log_refusal(const char *address, const char *cause)
{
    wp_log("cannot listen on %s: %s. Choose another address with --listen", address, cause);
}

/* `name` may be a number, which need not be in the system's list. */
static bool find_group(const char *name, gid_t *number)
{
    const struct group *named = getgrnam(name);
    if (named) {
        *number = named->gr_gid;
        return true;
    }
    unsigned long long given = strtoull(name, NULL, 10);
    *number = (gid_t)given;
    return name[0] != '\0' && name[strspn(name, "0123456789")] == '\0' && given < (gid_t)-1;
}

static bool set_group(const char *path, const char *name)
{
    gid_t number = 0;
    if (!find_group(name, &number)) {
        wp_log("--socket-group: there is no group \"%s\"", name);
        return false;
    }
    if (lchown(path, (uid_t)-1, number) != 0) {
        wp_log("--socket-group: cannot give %s to the group \"%s\": %s. The daemon's user must be "
               "a member of it",
               path, name, strerror(errno));
        return false;
    }
    return true;
}

static bool set_permissions(const char *path, const wp_config *config)
{
    if (config->socket_group && !set_group(path, config->socket_group)) {
        return false;
    }
    const char *mode = config->socket_mode;
    if (!mode && config->socket_group) {
        mode = "660";
    }
    if (mode && chmod(path, (mode_t)strtoul(mode, NULL, 8)) != 0) {
        wp_log("--socket-mode: cannot change %s: %s", path, strerror(errno));
        return false;
    }
    return true;
}

/* Permissions are set before `listen`, so nobody can connect while they are too wide. */
static bool begin_listening(const wp_listener *listener, const wp_config *config)
{
    if (listener->unix_path && !set_permissions(listener->unix_path, config)) {
        return false;
    }
    if (listen(listener->socket, SOMAXCONN) != 0) {
        log_refusal(config->listen, strerror(errno));
        return false;
    }
    return true;
}

bool wp_listener_open(wp_listener *listener, const wp_config *config)
{
    *listener = (wp_listener){.socket = -1};
    const char *address = config->listen;
    const char *cause = strncmp(address, unix_prefix, strlen(unix_prefix)) == 0
                            ? open_unix(listener, address + strlen(unix_prefix))
                            : open_tcp(listener, address);
    if (cause) {
        log_refusal(address, cause);
        return false;
    }
    if (!begin_listening(listener, config)) {
        wp_listener_close(listener);
        return false;
    }
    return true;
}

static bool is_loopback(const struct addrinfo *found)
{
    const void *address = found->ai_addr;
    if (found->ai_family == AF_INET) {
        return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 ==
               IN_LOOPBACKNET;
    }
    return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
}

wp_exposure wp_listener_exposure(const char *address, char *host, size_t host_size)
{
    struct addrinfo *found = NULL;
    if (strncmp(address, unix_prefix, strlen(unix_prefix)) == 0) {
        return WP_EXPOSURE_UNIX_SOCKET;
    }
    const char *cause = resolve(address, host, host_size, &found);
    if (cause) {
        log_refusal(address, cause);
        return WP_EXPOSURE_INVALID;
    }
    wp_exposure exposure = WP_EXPOSURE_LOOPBACK;
    for (const struct addrinfo *each = found; each; each = each->ai_next) {
        if (!is_loopback(each)) {
            exposure = WP_EXPOSURE_NETWORK;
        }
    }
    freeaddrinfo(found);
    return exposure;
}

void wp_listener_close(wp_listener *listener)
{
    if (listener->socket >= 0) {
        close(listener->socket);
        if (listener->unix_path) {
            unlink(listener->unix_path);
        }
        listener->socket = -1;
    }
}
