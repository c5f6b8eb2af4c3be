/* The [ADDRESS:]PORT of -listen. */
#ifndef PCMTOP_EXPORTER_ADDRESS_H
#define PCMTOP_EXPORTER_ADDRESS_H

#include <netinet/in.h>

#include "base/error.h"

struct address {
	union {
		struct sockaddr any;
		struct sockaddr_in v4;
		struct sockaddr_in6 v6;
	};
	int size;
	char text[INET6_ADDRSTRLEN + sizeof "[]:65535"]; /* as in a URL */
};

/* It looks up no name, so that start-up never waits for a name server. */
int address_parse(struct address *address, const char *word, struct pcmtop_error *error);

#endif
