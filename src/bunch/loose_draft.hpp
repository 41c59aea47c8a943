#pragma once

#include <vector>

#include "ambit/bunch.hpp"

namespace ambit::bunch {

/// A `Draft` for a writer with no wire schema: each field brings its codec. One bad call fails the
/// whole draft, and every later call gives that failure.
class LooseDraft {
public:
    /// `field_count` is the width of the mask.
    static Result<LooseDraft> create(const Header& header, std::size_t field_count);

    /// What a full bunch carries; zeros until then.
    const Status& identify(const Digest& hash, std::uint32_t layout_version);
    /// It also refuses an item with a key of 0, which no server would accept.
    const Status& add(std::uint32_t field, const WireCodec& codec, Payload value);
    /// For a call that was bad before it could be made.
    const Status& fail(Error error);

    /// Appends the encoded bunch. It may be called again.
    Status finish(Buffer& out) const;

private:
    LooseDraft(const Header& header, std::size_t field_count);
    Status check(std::uint32_t field, const WireCodec& codec, const Payload& value) const;

    Bunch bunch_;
    Digest hash_{};
    std::uint32_t layout_version_ = 0;
    /// A field that is not given has only its mask bit, so any codec will do for it.
    std::vector<WireCodec> codecs_;
    std::vector<bool> given_;
    Status status_;
};

}  // namespace ambit::bunch
