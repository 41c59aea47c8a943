// Ambit for C99, and for every binding. Link `libambit`. The rules that all calls share are at the
// top of "ambit/c/base.h". A call that says no more does what its C++ namesake does.
#ifndef AMBIT_H
#define AMBIT_H

#include "ambit/c/base.h"
#include "ambit/c/bunch.h"
#include "ambit/c/client.h"
#include "ambit/c/data.h"
#include "ambit/c/hosts.h"
#include "ambit/c/play.h"
#include "ambit/c/schema.h"
#include "ambit/c/server.h"
#include "ambit/c/server_loop.h"
#include "ambit/c/server_scripts.h"

#endif
