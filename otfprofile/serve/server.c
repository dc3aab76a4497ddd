#include "otfprofile/serve/server.h"

#include <errno.h>
#include <math.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "otfprofile/serve/guards.h"
#include "util/error.h"
#include "util/i18n.h"

enum {
    MOST_CONNECTIONS = 64,
    /* libmicrohttpd refuses an address and headers that do not fit in this.  */
    CONNECTION_BYTES = 32 << 10,
    /* The longest that a client may take over its request, or over a piece of the answer.  */
    SLOWEST_CLIENT_SECONDS = 10,
    /* Looking at the socket is a system call, so work does it only this often.  */
    POLL_MICROSECONDS = 1000
};

struct server {
    int socket;
    uint16_t port;
    char *token;

    struct MHD_Daemon *daemon;
    const struct route *routes;
    void *data;
    int64_t work_microseconds;
    unsigned client_seconds;
    atomic_bool ending;

    pthread_mutex_t lock;   /* for the rest */
    pthread_cond_t changed; /* a route has become free */
    uint32_t busy;          /* a bit for each route */
    GQueue strangers;       /* the struct client that have not shown the token yet */
};

struct client {
    int socket;
    int64_t since;
};

struct work {
    struct server *server;
    int socket;
    int64_t deadline;
    _Atomic int64_t next_poll;
    atomic_bool given_up;
};

static int listen_on_loopback(uint16_t *port)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), on = 1;
    if (listener < 0)
        return -1;
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 ||
        listen(listener, MOST_CONNECTIONS) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        int number = errno;
        close(listener);
        errno = number;
        return -1;
    }
    *port = ntohs(address.sin_port);
    return listener;
}

struct server *server_new(uint16_t port, GError **error)
{
    g_autofree char *token = token_new(error);
    if (!token)
        return NULL;
    int listener = listen_on_loopback(&port);
    if (listener < 0) {
        fail(error, _("cannot listen on port %u: %s"), port, i18n_strerror(errno));
        return NULL;
    }
    struct server *server = g_new0(struct server, 1);
    server->socket = listener;
    server->port = port;
    server->token = g_steal_pointer(&token);
    pthread_mutex_init(&server->lock, NULL);
    pthread_cond_init(&server->changed, NULL);
    return server;
}

void server_free(struct server *server)
{
    atomic_store(&server->ending, true);
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    else if (server->socket >= 0)
        close(server->socket);
    pthread_cond_destroy(&server->changed);
    pthread_mutex_destroy(&server->lock);
    g_free(server->token);
    g_free(server);
}

uint16_t server_port(const struct server *server)
{
    return server->port;
}

const char *server_token(const struct server *server)
{
    return server->token;
}

const char *request_argument(const struct request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

static int socket_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

/* A page that is zoomed elsewhere aborts its request, and the browser then closes the socket.  */
static bool has_hung_up(struct work *work, int64_t now)
{
    if (now < atomic_load(&work->next_poll))
        return false;
    atomic_store(&work->next_poll, now + POLL_MICROSECONDS);
    return poll(&(struct pollfd){work->socket, POLLRDHUP, 0}, 1, 0) > 0;
}

static bool work_goes_on(void *data, GError **error)
{
    struct work *work = data;
    int64_t now = g_get_monotonic_time();
    if (now < work->deadline && !atomic_load(&work->given_up) &&
        !atomic_load(&work->server->ending) && !has_hung_up(work, now))
        return true;
    atomic_store(&work->given_up, true);
    return fail(error, "%s",
                now < work->deadline ? _("the answer is no longer wanted")
                                     : _("the answer takes too long; --serve-timeout allows more"));
}

/* The work that holds the route is bounded too, so this needs no time limit of its own.  */
static bool take_route(struct work *work, uint32_t bit, GError **error)
{
    struct server *server = work->server;
    bool wanted = true;
    pthread_mutex_lock(&server->lock);
    while (wanted && server->busy & bit) {
        pthread_cond_wait(&server->changed, &server->lock);
        wanted = work_goes_on(work, error);
    }
    server->busy |= wanted ? bit : 0;
    pthread_mutex_unlock(&server->lock);
    return wanted;
}

static void release_route(struct server *server, uint32_t bit)
{
    pthread_mutex_lock(&server->lock);
    server->busy &= ~bit;
    pthread_cond_broadcast(&server->changed);
    pthread_mutex_unlock(&server->lock);
}

/* Takes BODY.  */
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               GString *body)
{
    /* The address holds the token, so it must reach no other site and no cache.  */
    const char *const headers[][2] = {
        {MHD_HTTP_HEADER_CONTENT_TYPE, type}, {MHD_HTTP_HEADER_CACHE_CONTROL, "no-store"},
        {"Referrer-Policy", "no-referrer"},   {"X-Content-Type-Options", "nosniff"},
        {"X-Frame-Options", "DENY"},          {"Cross-Origin-Resource-Policy", "same-origin"}};
    size_t size = body->len;
    char *bytes = g_string_free(body, FALSE);
    struct MHD_Response *response =
        MHD_create_response_from_buffer_with_free_callback(size, bytes, g_free);
    if (!response) {
        g_free(bytes);
        return MHD_NO;
    }
    bool complete = true;
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        complete &= MHD_add_response_header(response, headers[i][0], headers[i][1]) == MHD_YES;
    enum MHD_Result result = complete ? MHD_queue_response(connection, status, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned status,
                              const char *reason)
{
    return respond(connection, status, "text/plain; charset=utf-8",
                   g_string_append_c(g_string_new(reason), '\n'));
}

static enum MHD_Result follow_route(struct server *server, struct MHD_Connection *connection,
                                    const char *path)
{
    const struct route *route = server->routes;
    while (route->path && strcmp(route->path, path) != 0)
        route++;
    if (!route->path)
        return refuse(connection, MHD_HTTP_NOT_FOUND, _("There is no such page."));

    struct work work = {.server = server,
                        .socket = socket_of(connection),
                        .deadline = g_get_monotonic_time() + server->work_microseconds};
    struct request request = {connection, {work_goes_on, &work}};
    uint32_t bit = 1U << (route - server->routes);
    g_autoptr(GError) error = NULL;
    GString *body = NULL;
    if (take_route(&work, bit, &error)) {
        body = route->answer(server->data, &request, &error);
        release_route(server, bit);
    }
    if (body)
        return respond(connection, MHD_HTTP_OK, route->type, body);
    return refuse(connection,
                  atomic_load(&work.given_up) ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_BAD_REQUEST,
                  error->message);
}

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* 0 if the request may be answered; else a status, with its *REASON.  */
static unsigned find_fault(const struct server *server, struct MHD_Connection *connection,
                           const char *method, const char **reason)
{
    const char *host = header(connection, MHD_HTTP_HEADER_HOST);
    const char *length = header(connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
    *reason = _("Open the whole address that otfprofile printed, with its token.");
    if (!host_is_loopback(host) || !origin_is_own(header(connection, "Origin"), host) ||
        !token_matches(server->token,
                       MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "token")))
        return MHD_HTTP_FORBIDDEN;
    *reason = _("Only GET requests without a body are answered.");
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0)
        return MHD_HTTP_NOT_IMPLEMENTED;
    if ((length && strcmp(length, "0") != 0) ||
        header(connection, MHD_HTTP_HEADER_TRANSFER_ENCODING))
        return MHD_HTTP_BAD_REQUEST;
    return 0;
}

static void forget_stranger(struct server *server, const struct client *client)
{
    pthread_mutex_lock(&server->lock);
    g_queue_remove(&server->strangers, client);
    pthread_mutex_unlock(&server->lock);
}

/* This is called with the headers, and again when the request is complete.  An answer at the first
   call closes the connection, with any body unread.  */
static enum MHD_Result handle(void *data, struct MHD_Connection *connection, const char *path,
                              const char *method, G_GNUC_UNUSED const char *version,
                              G_GNUC_UNUSED const char *upload,
                              G_GNUC_UNUSED size_t *upload_size, /* NOLINT: the library's type */
                              void **admitted)
{
    if (*admitted)
        return follow_route(data, connection, path);
    const char *reason = NULL;
    unsigned fault = find_fault(data, connection, method, &reason);
    if (fault)
        return refuse(connection, fault, reason);
    forget_stranger(
        data,
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context);
    *admitted = data;
    return MHD_YES;
}

static void track_client(void *data, struct MHD_Connection *connection, void **context,
                         enum MHD_ConnectionNotificationCode code)
{
    struct server *server = data;
    if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
        forget_stranger(server, *context);
        g_free(*context);
        return;
    }
    struct client client = {socket_of(connection), g_get_monotonic_time()};
    *context = g_memdup2(&client, sizeof client);
    pthread_mutex_lock(&server->lock);
    g_queue_push_tail(&server->strangers, *context);
    /* Strangers must not take all connections, so the oldest makes way.  */
    if (server->strangers.length > MOST_CONNECTIONS / 2)
        shutdown(((struct client *)g_queue_pop_head(&server->strangers))->socket, SHUT_RDWR);
    pthread_mutex_unlock(&server->lock);
}

/* libmicrohttpd's own time limit starts anew with each byte.  */
void server_close_late(struct server *server)
{
    int64_t earliest = g_get_monotonic_time() - (int64_t)server->client_seconds * G_USEC_PER_SEC;
    pthread_mutex_lock(&server->lock);
    while (server->strangers.head &&
           ((struct client *)server->strangers.head->data)->since < earliest)
        shutdown(((struct client *)g_queue_pop_head(&server->strangers))->socket, SHUT_RDWR);
    pthread_mutex_unlock(&server->lock);
}

bool server_start(struct server *server, const struct route *routes, void *data, double seconds,
                  GError **error)
{
    server->routes = routes;
    server->data = data;
    server->work_microseconds = (int64_t)(MIN(seconds, INT32_MAX) * G_USEC_PER_SEC);
    server->client_seconds = (unsigned)ceil(MIN(seconds, SLOWEST_CLIENT_SECONDS));
    /* The library owns the socket from here on.  */
    int listener = server->socket;
    server->socket = -1;
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        handle, server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
        MHD_OPTION_CONNECTION_TIMEOUT, server->client_seconds, MHD_OPTION_NOTIFY_CONNECTION,
        track_client, server, MHD_OPTION_END);
    return server->daemon || fail(error, _("cannot start the server on port %u"), server->port);
}
