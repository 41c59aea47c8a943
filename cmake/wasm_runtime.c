// What the WebAssembly module needs and its C++ library lacks.

// The module's one thread never ends, so nothing that is thread_local is ever destroyed.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
int __cxa_thread_atexit(void (*destroy)(void*), void* object, void* library) {
    (void)destroy;
    (void)object;
    (void)library;
    return 0;
}
