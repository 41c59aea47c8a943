#include "net/http3/framing.hpp"

#include <algorithm>
#include <utility>

namespace ambit::net::http3 {

// The top two bits of the first byte say whether there are 1, 2, 4 or 8.
void put_varint(Buffer& out, std::uint64_t value) {
    std::uint64_t size_code = 0;
    while (value >> ((8U << size_code) - 2) != 0) ++size_code;
    const unsigned bits = 8U << size_code;
    value |= size_code << (bits - 2);
    for (unsigned left = bits; left > 0; left -= 8) {
        out.push_back(static_cast<std::uint8_t>(value >> (left - 8)));
    }
}

Buffer make_frame(std::uint64_t type, Bytes payload) {
    Buffer out;
    put_varint(out, type);
    put_varint(out, payload.size());
    out.insert(out.end(), payload.begin(), payload.end());
    return out;
}

std::optional<std::uint64_t> VarintReader::read(Bytes& in) {
    while (!in.empty()) {
        const std::uint8_t byte = in.front();
        in = in.subspan(1);
        if (bytes_left_ == 0) {
            bytes_left_ = 1U << (byte >> 6U);
            value_ = byte & 0x3fU;
        } else {
            value_ = value_ << 8U | byte;
        }
        if (--bytes_left_ == 0) return value_;
    }
    return std::nullopt;
}

std::optional<FrameReader::Piece> FrameReader::next(Bytes& in) {
    if (in.empty()) return std::nullopt;
    if (!type_) type_ = varint_.read(in);
    if (!length_) {
        length_ = varint_.read(in);
        if (!length_) return std::nullopt;
        bytes_left_ = *length_;
    }
    const Bytes bytes = in.first(std::min<std::uint64_t>(in.size(), bytes_left_));
    in = in.subspan(bytes.size());
    bytes_left_ -= bytes.size();
    const Piece piece{*type_, *length_, bytes, bytes_left_ == 0};
    if (piece.is_last) type_ = length_ = std::nullopt;
    return piece;
}

std::optional<Buffer> FrameReader::gather(const Piece& piece) {
    gathered_.insert(gathered_.end(), piece.bytes.begin(), piece.bytes.end());
    if (!piece.is_last) return std::nullopt;
    return std::exchange(gathered_, {});
}

}  // namespace ambit::net::http3
