#include "exporter/address.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

#define LOOPBACK "127.0.0.1"
#define HIGHEST_PORT 65535

static int refuse(const char *word, const char *fault, struct pcmtop_error *error)
{
	error_set(error, ERROR_USAGE, "-listen: '%.100s' %s", word, fault);
	return error_remedy(error,
			    "write 9738 for loopback, 0.0.0.0:9738 for every IPv4 address, or [::1]:9738");
}

static bool set_host(struct address *address, char *host, unsigned port)
{
	size_t length = strlen(host);

	snprintf(address->text, sizeof address->text, "%.*s:%hu", INET6_ADDRSTRLEN + 1, host, (uint16_t)port);
	if (host[0] != '[' || host[length - 1] != ']') {
		address->v4 = (struct sockaddr_in){ .sin_family = AF_INET, .sin_port = htons(port) };
		address->size = sizeof address->v4;
		return inet_pton(AF_INET, host, &address->v4.sin_addr) == 1;
	}
	host[length - 1] = '\0';
	address->v6 = (struct sockaddr_in6){ .sin6_family = AF_INET6, .sin6_port = htons(port) };
	address->size = sizeof address->v6;
	return inet_pton(AF_INET6, host + 1, &address->v6.sin6_addr) == 1;
}

int address_parse(struct address *address, const char *word, struct pcmtop_error *error)
{
	char copy[128], loopback[] = LOOPBACK, *host = loopback, *digits = copy, *colon;
	uint64_t port;

	if (!TEXT_COPY(copy, word))
		return refuse(word, "is too long for an address", error);
	colon = strrchr(copy, ':');
	if (colon) {
		*colon = '\0';
		digits = colon + 1;
		host = text_trim(copy);
	}
	/* Elsewhere ":9738" means every address, and here no address means loopback. */
	if (!*host)
		return refuse(word, "does not say which address", error);
	if (host[0] != '[' && strchr(host, ':'))
		return refuse(word, "is not [ADDRESS:]PORT; an IPv6 address goes in brackets", error);
	if (!text_to_unsigned(text_trim(digits), &port) || port == 0 || port > HIGHEST_PORT)
		return refuse(word, "does not end in a port from 1 to 65535", error);
	if (!set_host(address, strcasecmp(host, "localhost") == 0 ? loopback : host, (unsigned)port))
		return refuse(word, "does not begin with an IP address or localhost", error);
	return 0;
}
