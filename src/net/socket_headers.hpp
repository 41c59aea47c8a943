// The calls and types of Berkeley sockets, which every system has.
#pragma once

#ifdef _WIN32
#include "net/windows/api.hpp"
#else
#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#endif
