// load_extension FULL_PATH
//
// Loads Godot's extension with its own folder on the search path, calls its entry point, and lets
// go of it. That is as far as it goes without an engine.
#include <gdextension_interface.h>
#include <stdio.h>
#include <windows.h>

static int fail(const char* why) {
    printf("%s (error %lu)\n", why, GetLastError());
    return 1;
}

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    HMODULE extension = LoadLibraryExA(
        argv[1], NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32);
    if (extension == NULL) return fail("it does not load");
    const GDExtensionInitializationFunction enter =
        (GDExtensionInitializationFunction)(void (*)(void))GetProcAddress(extension,
                                                                          "ambit_godot_init");
    if (enter == NULL) return fail("it has no entry point");
    GDExtensionInitialization start = {0};
    if (!enter(NULL, NULL, &start) || start.initialize == NULL) return fail("it does not start");
    FreeLibrary(extension);
    if (GetModuleHandleA("ambit.dll") == NULL) return fail("ambit.dll was unloaded with it");
    return 0;
}
