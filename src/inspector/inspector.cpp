#include "inspector/inspector.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "inspector/api.hpp"
#include "inspector/metrics.hpp"
#include "net/http.hpp"

namespace ambit::inspector {
namespace {

constexpr std::string_view api_prefix = "/api/", plain_text = "text/plain; charset=utf-8";
/// Three periods of the slowest tick rate.
constexpr Time silence_max = std::chrono::seconds(3);

struct PageFile {
    std::string_view name, content;
};

constexpr auto page_files = std::to_array<PageFile>({
#include "page_files.inc"
});

const PageFile* find_page_file(std::string_view path) {
    if (!path.starts_with('/')) return nullptr;
    const std::string_view name = path == "/" ? "index.html" : path.substr(1);
    const auto* file = std::ranges::find(page_files, name, &PageFile::name);
    return file == page_files.end() ? nullptr : file;
}

}  // namespace

struct Inspector::Impl {
    Impl(Server& server, Host its_host)
        : host(std::move(its_host)), inspection(server), recorder(inspection, host.now) {}

    Answer health(Time now) const {
        if (last_tick && now - *last_tick <= silence_max) return {200, plain_text, "ok\n"};
        return {503, plain_text, "no tick in the last 3 seconds\n"};
    }

    Answer data(std::string_view name, std::string_view query) {
        const Time began = host.now();
        Result<std::string> json = answer_api({inspection, recorder, host}, name, Query(query));
        if (!json) {
            const Error& error = json.error();
            return {error.code == Errc::bad_argument ? 400U : 404U, plain_text,
                    error.message + '\n'};
        }
        recorder.answered(began, host.now());
        return {200, "application/json", *std::move(json)};
    }

    Host host;
    Inspection inspection;
    Recorder recorder;
    Metrics metrics;
    std::optional<Time> last_tick;
};

Inspector::Inspector(Server& server, Host host)
    : impl_(std::make_unique<Impl>(server, std::move(host))) {}
Inspector::~Inspector() = default;

bool Inspector::needs_secret(std::string_view path) {
    return path != "/metrics" && path != "/healthz" && find_page_file(path) == nullptr;
}

Answer Inspector::answer(std::string_view path, std::string_view query, Time now) {
    if (path == "/healthz") return impl_->health(now);
    if (path == "/metrics")
        return {200, "text/plain; version=0.0.4; charset=utf-8",
                impl_->metrics.text(impl_->inspection)};
    if (path.starts_with(api_prefix)) return impl_->data(path.substr(api_prefix.size()), query);
    if (const PageFile* file = find_page_file(path))
        return {200, net::content_type_of(file->name), std::string(file->content)};
    return {404, plain_text, "no such page\n"};
}

void Inspector::polled(Time began, Time ended) { impl_->recorder.polled(began, ended); }

void Inspector::ticked(Time began, Time written, Time sent) {
    impl_->last_tick = sent;
    impl_->metrics.add_tick(sent - began);
    impl_->recorder.ticked(began, written, sent);
}

}  // namespace ambit::inspector
