/*
 * evhttp speaks the protocol. What is added here keeps clients from costing the sampler its time or its
 * descriptors: it has no limit on their number, and its timeouts start anew with each byte.
 */
#include "exporter/server.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <string.h>
#include <sys/resource.h>

#define MOST_CLIENTS 64
#define LEAST_CLIENTS 2
#define BACKLOG 1024
#define REQUEST_BYTES 8192
#define SLICE_BYTES 16384 /* written to one client before the loop looks at the clock again */

#define REQUEST_MS 10000
#define REPLY_MS 60000
#define STALL_MS 250 /* when there is no room, a client that has been still so long makes some */
#define ACCEPT_GAP_MS 1
#define BACK_OFF_MS 50

struct client {
	struct server *server;
	struct bufferevent
		*stream; /* NULL in a free slot. We hold a reference, and with it the descriptor. */
	struct event *deadline;
	int64_t progress_ns;
	struct evhttp_request *request; /* while its page is being sent */
	struct page *page;
};

struct server {
	struct outlets *outlets;
	const struct series_set *set;
	struct evhttp *http;
	struct evconnlistener *listener;
	struct event *door; /* the timer that lets the next client in */
	struct buffer slice;
	struct evbuffer *chunk;
	bool starved, complained;
	int limit;
	struct client clients[MOST_CLIENTS];
};

/* evhttp gives its own address to the listener's error callback, and has no room for ours. */
static struct server *the_server;

static void set_timer(struct event *timer, int ms)
{
	evtimer_add(timer, (&(struct timeval){ ms / 1000, ms % 1000 * 1000 }));
}

static void forget(struct client *client)
{
	if (!client->stream)
		return;
	evtimer_del(client->deadline);
	bufferevent_disable(client->stream, EV_READ | EV_WRITE);
	bufferevent_decref(client->stream);
	free(client->page);
	*client = (struct client){ .server = client->server, .deadline = client->deadline };
}

static void on_close(struct evhttp_connection *connection, void *context)
{
	struct client *client = context;

	(void)connection;
	/* evhttp leaves a request that it could not finish to its handler. */
	if (client->request && !evhttp_request_get_connection(client->request))
		evhttp_request_free(client->request);
	forget(client);
}

/* To evhttp it is a broken connection. If evhttp has already let go of it, nobody hears. */
static void dismiss(struct client *client)
{
	bufferevent_trigger_event(client->stream, BEV_EVENT_ERROR, 0);
	forget(client);
}

static void on_deadline(evutil_socket_t descriptor, short what, void *client)
{
	(void)descriptor, (void)what;
	dismiss(client);
}

static void send_slice(struct evhttp_connection *connection, void *context)
{
	struct client *client = context;
	struct server *server = client->server;
	struct evhttp_request *request = client->request;
	bool more;

	(void)connection;
	client->progress_ns = clock_now_ns(CLOCK_MONOTONIC);
	server->slice.length = 0;
	server->slice.failed = false;
	more = page_write(client->page, &server->slice, SLICE_BYTES);
	if (server->slice.failed || evbuffer_add(server->chunk, server->slice.bytes, server->slice.length)) {
		set_timer(client->deadline, 0); /* a page that is cut short must not look whole */
		return;
	}
	evhttp_send_reply_chunk_with_cb(request, server->chunk, more ? send_slice : NULL, client);
	if (!more) {
		client->request = NULL;
		evhttp_send_reply_end(request);
	}
}

static struct client *client_of(struct server *server, const struct bufferevent *stream)
{
	for (int i = 0; i < server->limit; i++)
		if (server->clients[i].stream == stream)
			return &server->clients[i];
	return NULL;
}

static void send_page(struct client *client, struct evhttp_request *request)
{
	client->page = page_new(client->server->set);
	if (!client->page) {
		evhttp_send_error(request, HTTP_SERVUNAVAIL, NULL);
		return;
	}
	client->request = request;
	evhttp_send_reply_start(request, HTTP_OK, "OK");
	send_slice(NULL, client);
}

static void on_request(struct evhttp_request *request, void *context)
{
	struct evhttp_connection *connection = evhttp_request_get_connection(request);
	struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
	const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
	struct client *client = client_of(context, evhttp_connection_get_bufferevent(connection));
	bool is_head = evhttp_request_get_command(request) == EVHTTP_REQ_HEAD;
	bool found = path && strcmp(path, "/metrics") == 0;

	if (!client) {
		evhttp_send_error(request, HTTP_SERVUNAVAIL, NULL);
		return;
	}
	evhttp_connection_set_closecb(connection, on_close, client);
	bufferevent_disable(client->stream, EV_READ);
	set_timer(client->deadline, REPLY_MS);
	evhttp_add_header(headers, "Connection", "close");
	evhttp_add_header(headers, "Content-Type", "text/plain; version=0.0.4; charset=utf-8");
	if (found && !is_head) {
		send_page(client, request);
		return;
	}
	if (!is_head)
		evbuffer_add_printf(evhttp_request_get_output_buffer(request), "pcmtop serves /metrics\n");
	evhttp_send_reply(request, found ? HTTP_OK : HTTP_NOTFOUND, NULL, NULL);
}

void server_start(struct server *server, int after_ms)
{
	evconnlistener_disable(server->listener);
	set_timer(server->door, after_ms);
}

/* The door opens only when a slot is free, and for one client: libevent would accept for as long as any come.
 */
static struct bufferevent *on_accept(struct event_base *loop, void *context)
{
	struct server *server = context;
	struct client *client = client_of(server, NULL);

	server_start(server, ACCEPT_GAP_MS);
	if (client)
		client->stream = bufferevent_socket_new(loop, -1, BEV_OPT_CLOSE_ON_FREE);
	if (!client || !client->stream)
		return NULL;
	bufferevent_incref(client->stream);
	bufferevent_setwatermark(client->stream, EV_READ, 0, 2 * REQUEST_BYTES);
	client->progress_ns = clock_now_ns(CLOCK_MONOTONIC);
	set_timer(client->deadline, REQUEST_MS);
	return client->stream;
}

static void on_accept_error(struct evconnlistener *listener, void *http)
{
	struct server *server = the_server;

	(void)listener, (void)http;
	if (!server->complained)
		outlets_note(server->outlets, "cannot accept a client: %s; sampling goes on (said only once)",
			     strerror(errno));
	server->complained = server->starved = true;
	server_start(server, BACK_OFF_MS);
}

static void dismiss_stalest(struct server *server)
{
	int64_t oldest_ns = clock_now_ns(CLOCK_MONOTONIC) - STALL_MS * NS_PER_MS;
	struct client *stalest = NULL;

	for (struct client *client = server->clients; client < server->clients + server->limit; client++)
		if (client->stream && client->progress_ns < oldest_ns) {
			stalest = client;
			oldest_ns = client->progress_ns;
		}
	if (stalest)
		dismiss(stalest);
}

static void on_door(evutil_socket_t descriptor, short what, void *context)
{
	struct server *server = context;

	(void)descriptor, (void)what;
	if (server->starved || !client_of(server, NULL))
		dismiss_stalest(server);
	server->starved = false;
	if (client_of(server, NULL))
		evconnlistener_enable(server->listener);
	else
		server_start(server, BACK_OFF_MS);
}

/* Half of the free descriptors; the rest are for counters that have to be reopened. */
static int client_limit(int newest_descriptor)
{
	struct rlimit limit = { 0 };
	rlim_t half;

	getrlimit(RLIMIT_NOFILE, &limit);
	half = (limit.rlim_cur - (rlim_t)newest_descriptor) / 2;
	if (half > MOST_CLIENTS)
		return MOST_CLIENTS;
	return half < LEAST_CLIENTS ? LEAST_CLIENTS : (int)half;
}

static int explain_bind(const struct address *address, int code, struct pcmtop_error *error)
{
	error_set(error, code, "cannot listen on %s: %s", address->text, strerror(code));
	if (code == EADDRINUSE)
		return error_remedy(error, "choose another port, or see what has this one: ss -ltnp");
	if (code == EADDRNOTAVAIL)
		return error_remedy(error, "give one of this machine's addresses");
	return code == EACCES ? error_remedy(error, "choose a port from 1024 up") : -1;
}

static int start_listening(struct server *server, const struct address *address, struct pcmtop_error *error)
{
	const unsigned flags =
		LEV_OPT_REUSEABLE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_CLOSE_ON_FREE | LEV_OPT_DISABLED;
	struct event_base *loop = server->outlets->loop;

	server->listener =
		evconnlistener_new_bind(loop, NULL, NULL, flags, BACKLOG, &address->any, address->size);
	if (!server->listener)
		return explain_bind(address, errno, error);
	if (!evhttp_bind_listener(server->http, server->listener)) {
		evconnlistener_free(server->listener);
		return error_no_memory(error);
	}
	evconnlistener_set_error_cb(server->listener, on_accept_error);
	evhttp_set_bevcb(server->http, on_accept, server);
	evhttp_set_gencb(server->http, on_request, server);
	evhttp_set_allowed_methods(server->http, EVHTTP_REQ_GET | EVHTTP_REQ_HEAD);
	evhttp_set_max_headers_size(server->http, REQUEST_BYTES);
	evhttp_set_max_body_size(server->http, 0);
	server->limit = client_limit(evconnlistener_get_fd(server->listener));
	for (struct client *client = server->clients; client < server->clients + server->limit; client++) {
		*client = (struct client){ .server = server,
					   .deadline = evtimer_new(loop, on_deadline, client) };
		if (!client->deadline)
			return error_no_memory(error);
	}
	return 0;
}

struct server *server_open(struct outlets *outlets, const struct address *address,
			   const struct series_set *set, struct pcmtop_error *error)
{
	struct server *server = the_server = calloc(1, sizeof *server);

	if (!server) {
		error_no_memory(error);
		return NULL;
	}
	server->outlets = outlets;
	server->set = set;
	server->http = evhttp_new(outlets->loop);
	server->door = evtimer_new(outlets->loop, on_door, server);
	server->chunk = evbuffer_new();
	if (!server->http || !server->door || !server->chunk)
		error_no_memory(error);
	else if (start_listening(server, address, error) == 0)
		return server;
	server_close(server);
	return NULL;
}

void server_close(struct server *server)
{
	if (!server)
		return;
	if (server->http)
		evhttp_free(server->http);
	for (struct client *client = server->clients; client < server->clients + server->limit; client++) {
		forget(client);
		if (client->deadline)
			event_free(client->deadline);
	}
	if (server->door)
		event_free(server->door);
	if (server->chunk)
		evbuffer_free(server->chunk);
	buffer_free(&server->slice);
	free(server);
}
