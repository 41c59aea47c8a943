#include "client/itinerary.hpp"

#include <utility>

namespace ambit::client {

const protocol::Way* Itinerary::way() const {
    if (stop_ == Stop::fallback) return &fallbacks_[rounds_ % fallbacks_.size()];
    const std::optional<protocol::Way>& way = stop_ == Stop::home ? home_ : destination_;
    return way ? &*way : nullptr;
}

const Directions* Itinerary::directions() const {
    return way() == nullptr ? nullptr : &way()->directions;
}

std::string_view Itinerary::ticket() const {
    if (stop_ == Stop::fallback) return way()->ticket;
    return destination_ ? destination_->ticket : std::string_view();
}

bool Itinerary::is_detour(Errc failure) const {
    // A server that was reached by its pin may have a new key by now.
    if (stop_ == Stop::home) return home_ && failure == Errc::untrusted;
    return failure != Errc::closed && failure != Errc::kicked && failure != Errc::declined &&
           failure != Errc::unauthorized;
}

void Itinerary::set_fallbacks(std::span<const protocol::Way> ways) {
    if (home_) home_ = ways.front();
    fallbacks_.assign(ways.begin() + 1, ways.end());
}

void Itinerary::advance() {
    const Stop first = destination_ ? Stop::destination : Stop::home;
    if (std::exchange(is_settled_, false)) {
        stop_ = first;
    } else if (stop_ == Stop::destination) {
        stop_ = Stop::home;
    } else if (stop_ == Stop::home && !fallbacks_.empty()) {
        stop_ = Stop::fallback;
    } else {
        stop_ = first;
        ++rounds_;
    }
}

void Itinerary::settle() {
    if (stop_ != Stop::home) home_ = *way();
    destination_.reset();
    fallbacks_.clear();
    stop_ = Stop::home;
    rounds_ = 0;
    is_settled_ = true;
}

}  // namespace ambit::client
