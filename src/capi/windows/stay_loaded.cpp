// Windows's counterpart of the linker's `-z nodelete`.
#include <windows.h>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, void* /*reserved*/) {
    HMODULE pinned = nullptr;
    return reason != DLL_PROCESS_ATTACH ||
           GetModuleHandleExW(
               GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
               reinterpret_cast<const wchar_t*>(library), &pinned);
}
