#include "inspector/inspector.hpp"

#include <optional>

namespace ambit::inspector {

struct Inspector::Impl {
    std::optional<Time> last_tick;
};

Inspector::Inspector(Server& /*server*/, Host /*host*/) : impl_(std::make_unique<Impl>()) {}
Inspector::~Inspector() = default;

bool Inspector::needs_secret(std::string_view path) {
    return path != "/" && path != "/metrics" && path != "/healthz";
}

Answer Inspector::answer(std::string_view path, std::string_view /*query*/, Time now) {
    constexpr std::string_view text = "text/plain; charset=utf-8";
    if (path != "/healthz") return {404, text, "no such page\n"};
    if (impl_->last_tick && now - *impl_->last_tick < std::chrono::seconds(3))
        return {200, text, "ok\n"};
    return {503, text, "the server is not ticking\n"};
}

void Inspector::polled(Time /*began*/, Time /*ended*/) {}
void Inspector::ticked(Time /*began*/, Time /*written*/, Time sent) { impl_->last_tick = sent; }

}  // namespace ambit::inspector
