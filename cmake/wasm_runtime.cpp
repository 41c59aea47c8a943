// Stands in for the parts of the C and C++ libraries that the WebAssembly module lacks, or that
// would add kilobytes to each download. sdk/js/src/wasm/core.ts supplies the imports.
// NOLINTBEGIN: the names are the libraries'.
#include <__verbose_abort>
#include <cstdarg>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define IMPORTED(name) __attribute__((import_module("host"), import_name(#name)))

IMPORTED(sin) double host_sin(double angle);
IMPORTED(acos) double host_acos(double cosine);
IMPORTED(printNumber) int host_print_number(char* text, std::size_t room, double number);

// Only interpolation uses these two, so no code on the wire depends on their last bit.
extern "C" double sin(double angle) { return host_sin(angle); }
extern "C" double acos(double cosine) { return host_acos(cosine); }

// The core has one format, for the numbers in its errors.
extern "C" int snprintf(char* text, std::size_t room, const char* format, ...) {
    if (std::strcmp(format, "%.9g") != 0) std::abort();
    std::va_list arguments;
    va_start(arguments, format);
    const double number = va_arg(arguments, double);
    va_end(arguments);
    return host_print_number(text, room, number);
}

// The module's one thread never ends, so nothing that is thread_local is ever destroyed.
extern "C" int __cxa_thread_atexit(void (*)(void*), void*, void*) { return 0; }

extern "C" void abort_message(const char* format, ...) {
    std::fputs(format, stderr);
    std::abort();
}

void std::__libcpp_verbose_abort(const char* format, ...) {
    std::fputs(format, stderr);
    std::abort();
}
// NOLINTEND
