/* An HTTP server for one user of a shared machine.  It listens on the loopback address, and answers
   only GET requests that have its token and come from its own page.  It knows no files.  */
#pragma once

#include "metric/scan.h"

struct request {
    struct MHD_Connection *connection;
    /* Fails once the time is up, the client has gone, or the server is ending.  */
    struct scan_watch watch;
};

/* The value of NAME in the query, or NULL.  */
const char *request_argument(const struct request *request, const char *name);

/* Requests of one route are answered one at a time, which bounds the memory.  */
struct route {
    const char *path;
    const char *type;
    GString *(*answer)(void *data, const struct request *request, GError **error);
};

struct server;

/* With PORT 0, any free one is taken.  */
struct server *server_new(uint16_t port, GError **error);

/* Ends all requests first.  */
void server_free(struct server *server);

uint16_t server_port(const struct server *server);
const char *server_token(const struct server *server);

/* Answers on other threads from now on.  ROUTES ends with one without a path, and DATA goes to
   each.  A request has SECONDS for its answer.  */
bool server_start(struct server *server, const struct route *routes, void *data, double seconds,
                  GError **error);

/* Closes the connections that have taken too long to show the token.  Call it now and then.  */
void server_close_late(struct server *server);
