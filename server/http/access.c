#include "http/access.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <strings.h>

#include "api.h"
#include "http/listener.h"
#include "log.h"
#include "viewer.h"
#include "json/text.h"

static bool set_token(wp_token *token, wp_text text, const char *flag)
{
    bool is_valid = text.length > 0 && text.length <= sizeof token->bytes;
    for (size_t i = 0; is_valid && i < text.length; i++) {
        is_valid = text.bytes[i] > ' ' && text.bytes[i] < 0x7F;
    }
    if (!is_valid) {
        wp_log("%s: expected a token of 1 to %d visible ASCII characters, with no space", flag,
               WP_MAX_TOKEN_BYTES);
        return false;
    }
    token->length = text.length;
    memcpy(token->bytes, text.bytes, text.length);
    return true;
}

/* The path is never logged, in case the user gave the token itself as the path. */
static bool read_token(wp_token *token, const char *path, const char *flag)
{
    char bytes[2 * WP_MAX_TOKEN_BYTES];
    FILE *file = fopen(path, "rbe");
    wp_text text = {bytes, file ? fread(bytes, 1, sizeof bytes, file) : 0};
    int cause = !file || ferror(file) ? errno : 0;
    if (file) {
        fclose(file);
    }
    if (cause != 0) {
        wp_log("%s: cannot read the file: %s", flag, strerror(cause));
        return false;
    }
    text = wp_trim_start(wp_without_bom(text));
    while (text.length > 0 && isspace((unsigned char)text.bytes[text.length - 1])) {
        text.length--;
    }
    return set_token(token, text, flag);
}

static bool find_token(wp_token *token, const char *text, const char *path, const char *flag)
{
    char file_flag[32];
    snprintf(file_flag, sizeof file_flag, "%s-file", flag);
    if (text && path) {
        wp_log("expected either %s or %s, found both", flag, file_flag);
        return false;
    }
    if (path) {
        return read_token(token, path, file_flag);
    }
    return !text || set_token(token, wp_text_of(text), flag);
}

/* Compares in a time that depends only on the given text, so timing reveals nothing of the
 * token. */
static bool is_token(const wp_token *token, wp_text given)
{
    volatile size_t difference = token->length ^ given.length;
    for (size_t i = 0; i < given.length && i < sizeof token->bytes; i++) {
        difference |= (unsigned char)(token->bytes[i] ^ given.bytes[i]);
    }
    return difference == 0 && given.length > 0;
}

static bool has_token(const wp_access *access)
{
    return access->full.length > 0 || access->read.length > 0;
}

/* Takes the next origin from a list, without any final slash. False at the end of the list. */
static bool next_origin(const char **list, wp_text *origin)
{
    *list += strspn(*list, ", ");
    *origin = (wp_text){*list, strcspn(*list, ", ")};
    *list += origin->length;
    if (origin->length > 1 && origin->bytes[origin->length - 1] == '/') {
        origin->length--;
    }
    return origin->length > 0;
}

static bool is_same_name(wp_text a, wp_text b)
{
    return a.length == b.length && strncasecmp(a.bytes, b.bytes, a.length) == 0;
}

/* What follows "scheme://"; nothing if there is no scheme. */
static wp_text authority_of(wp_text origin)
{
    const char *mark = memmem(origin.bytes, origin.length, "://", 3);
    return mark ? (wp_text){mark + 3, (size_t)(origin.bytes + origin.length - mark - 3)}
                : (wp_text){"", 0};
}

static bool check_origins(const char *list)
{
    for (wp_text origin; list && next_origin(&list, &origin);) {
        wp_text authority = authority_of(origin);
        if (!is_same_name(origin, wp_text_of("*")) &&
            (authority.length == 0 || memchr(authority.bytes, '/', authority.length) ||
             memchr(authority.bytes, '*', authority.length))) {
            wp_log("--cors: expected * or origins such as https://example.com:8443, found \"%.*s\"",
                   (int)origin.length, origin.bytes);
            return false;
        }
    }
    return true;
}

bool wp_access_init(wp_access *access, const wp_config *config)
{
    *access = (wp_access){.origins = config->cors};
    if (!find_token(&access->full, config->token, config->token_file, "--token") ||
        !find_token(&access->read, config->read_token, config->read_token_file, "--read-token") ||
        !check_origins(config->cors)) {
        return false;
    }
    wp_exposure exposure = wp_listener_exposure(config->listen, access->host, sizeof access->host);
    if (exposure == WP_EXPOSURE_INVALID) {
        return false;
    }
    access->checks_host = exposure == WP_EXPOSURE_LOOPBACK;
    if (is_token(&access->full, (wp_text){access->read.bytes, access->read.length})) {
        wp_log("--read-token is the same as --token, so it could write: choose another");
    } else if (has_token(access) && config->no_auth) {
        wp_log("expected either a token or --no-auth, found both");
    } else if (!has_token(access) && !config->no_auth && exposure == WP_EXPOSURE_NETWORK) {
        wp_log("other machines can reach %s: give --token or --token-file or, if they may all "
               "read and change the maps, --no-auth",
               config->listen);
    } else {
        return true;
    }
    return false;
}

/* Whether --cors has the origin or, with `by_authority`, one with that host and port. */
static bool is_listed(const wp_access *access, wp_text name, bool by_authority)
{
    const char *list = access->origins;
    for (wp_text origin; list && next_origin(&list, &origin);) {
        if (is_same_name(origin, wp_text_of("*")) ||
            is_same_name(by_authority ? authority_of(origin) : origin, name)) {
            return true;
        }
    }
    return false;
}

/* Whether the host is a loopback address, or a name that no one else can point at this machine. */
static bool is_local_host(const wp_access *access, const char *host)
{
    static const char suffix[] = ".localhost";
    bool has_brackets = host[0] == '[';
    const char *start = has_brackets ? host + 1 : host;
    char name[sizeof access->host];
    size_t length = strcspn(start, has_brackets ? "]" : ":");
    if (length >= sizeof name) {
        return false;
    }
    if (length > 0 && start[length - 1] == '.') {
        length--;
    }
    *(char *)mempcpy(name, start, length) = '\0';
    struct in6_addr address;
    if (inet_pton(has_brackets ? AF_INET6 : AF_INET, name, &address) == 1) {
        return has_brackets ? IN6_IS_ADDR_LOOPBACK(&address) : address.s6_addr[0] == 127;
    }
    return strcasecmp(name, suffix + 1) == 0 || strcasecmp(name, access->host) == 0 ||
           (length > strlen(suffix) && strcasecmp(name + length - strlen(suffix), suffix) == 0);
}

static const char *header(struct MHD_Connection *mhd, const char *name)
{
    return MHD_lookup_connection_value(mhd, MHD_HEADER_KIND, name);
}

/* Whether another site's page embeds this URL as a picture or a script, in which case it sends no
 * Origin. Following a link does not count. */
static bool is_embedded_by_page(struct MHD_Connection *mhd)
{
    const char *site = header(mhd, "Sec-Fetch-Site");
    if (!site || strcmp(site, "same-origin") == 0 || strcmp(site, "none") == 0) {
        return false;
    }
    const char *destination = header(mhd, "Sec-Fetch-Dest");
    return !destination || strcmp(destination, "document") != 0;
}

/* Whether --cors has the origin of the page that the Referer names, or is open to all. */
static bool is_referred_by_listed(const wp_access *access, struct MHD_Connection *mhd)
{
    const char *page = header(mhd, MHD_HTTP_HEADER_REFERER);
    const char *authority = page ? strstr(page, "://") : NULL;
    size_t length = authority ? (size_t)(authority - page) + 3 + strcspn(authority + 3, "/") : 0;
    return is_listed(access, (wp_text){page ? page : "", length}, false);
}

static bool check_page(const wp_access *access, struct MHD_Connection *mhd, const char *origin,
                       const wp_grant *grant, wp_problem *problem)
{
    const char *host = header(mhd, MHD_HTTP_HEADER_HOST);
    if (host && access->checks_host && !is_local_host(access, host) &&
        !is_listed(access, wp_text_of(host), true)) {
        return wp_fail(problem, WP_FORBIDDEN,
                       "the Host \"%.200s\" is not this machine's: use localhost, or start the "
                       "daemon with a token, or with that name in --cors",
                       host);
    }
    bool is_same_origin =
        origin && host && is_same_name(authority_of(wp_text_of(origin)), wp_text_of(host));
    bool is_foreign = origin ? !grant->origin && !is_same_origin
                             : is_embedded_by_page(mhd) && !is_referred_by_listed(access, mhd);
    return !is_foreign ||
           wp_fail(problem, WP_FORBIDDEN,
                   "a page from %.200s may not use this daemon: allow its origin with --cors",
                   origin ? origin : "another site");
}

static bool check_token(const wp_access *access, const char *authorization, wp_grant *grant,
                        wp_problem *problem)
{
    static const char scheme[] = "Bearer ";
    if (!authorization || strncasecmp(authorization, scheme, strlen(scheme)) != 0) {
        return wp_fail(problem, WP_UNAUTHORIZED,
                       "this server needs a token, in the header \"Authorization: Bearer TOKEN\"");
    }
    const char *text = authorization + strlen(scheme);
    wp_text given = wp_trim(wp_text_of(text));
    bool may_write = is_token(&access->full, given);
    grant->is_read_only = is_token(&access->read, given);
    return may_write || grant->is_read_only ||
           wp_fail(problem, WP_UNAUTHORIZED, "the token is not one of this server's");
}

bool wp_access_check(const wp_access *access, struct MHD_Connection *mhd, const char *method,
                     const char *target, wp_grant *grant, wp_problem *problem)
{
    const char *origin = header(mhd, "Origin");
    *grant = (wp_grant){.origin =
                            origin && is_listed(access, wp_text_of(origin), false) ? origin : NULL};
    grant->is_preflight = grant->origin && strcmp(method, "OPTIONS") == 0 &&
                          header(mhd, "Access-Control-Request-Method");
    if (!has_token(access)) {
        return check_page(access, mhd, origin, grant, problem);
    }
    return grant->is_preflight || wp_viewer_find(method, target) ||
           wp_api_is_public(method, target) ||
           check_token(access, header(mhd, MHD_HTTP_HEADER_AUTHORIZATION), grant, problem);
}
