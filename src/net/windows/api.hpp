// The Windows API, without those of its macros that take ordinary words.
#pragma once

#include <winsock2.h>
#include <ws2tcpip.h>

// These need those.
#include <mswsock.h>
#include <sddl.h>
#include <timeapi.h>

#undef near
#undef far
#undef NEAR
#undef FAR
#define NEAR
#define FAR
