#include <string>

#include "ambit/virtual_entities.hpp"
#include "capi/failure.hpp"
#include "capi/outputs.hpp"
#include "capi/per_thread.hpp"

namespace ambit::capi {
namespace {

std::string& last_error() {
    return per_thread<std::string>([] {});
}

}  // namespace

static_assert(AMBIT_MOVED == static_cast<int>(Errc::moved) + 1);

ambit_status fail(Errc code, std::string_view message) {
    last_error() = message;
    return status_of(code);
}

ambit_status fail(const Error& error) { return fail(error.code, error.message); }

ambit_status fail_null(std::string_view what) {
    return fail(Errc::bad_argument, std::string(what) + " is null");
}

ambit_status fail_enumerator(std::uint32_t number, std::string_view what) {
    return fail(Errc::bad_argument, std::to_string(number) + " is no " + std::string(what));
}

}  // namespace ambit::capi

using namespace ambit;
using namespace ambit::capi;

uint32_t ambit_abi_version() { return AMBIT_ABI_VERSION; }
const char* ambit_version() { return AMBIT_VERSION; }
const char* ambit_error() { return last_error().c_str(); }

const char* ambit_status_name(ambit_status status) {
    if (status == AMBIT_OK) return "ok";
    // The names are literals, so they end in a zero.
    return is_failure(status) ? name_of(static_cast<Errc>(status - 1)).data() : "unknown";
}

ambit_text ambit_text_of(const char* string) {
    return string == nullptr ? ambit_text{} : c_text(string);
}

ambit_status ambit_cell_key(double x, double y, double cell_size, ambit_text* key) {
    if (key == nullptr) return fail_null("the output");
    auto found = cell_key(x, y, cell_size);
    if (!found) return fail(found.error());
    auto& kept = per_thread<std::string>([] {});
    kept = std::move(*found);
    *key = c_text(kept);
    return AMBIT_OK;
}
