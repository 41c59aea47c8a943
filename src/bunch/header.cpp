#include "bunch/header.hpp"

namespace ambit::bunch {

void write_preamble(const Preamble& preamble, BodyWriter& out) {
    const Header& header = preamble.header;
    out.put(std::uint64_t{header.object_id} << 1U | (header.is_full ? 1U : 0U), 33);
    out.put_varint(header.result_id);
    if (header.is_full) {
        out.put_bytes(preamble.hash);
        out.put(preamble.layout_version, 32);
    } else {
        out.put_varint(header.base_id);
    }
}

Preamble read_preamble(BodyReader& in) {
    Preamble preamble;
    Header& header = preamble.header;
    header.object_id = in.get_u32();
    header.is_full = in.get_bit();
    header.result_id = in.get_varint();
    if (header.is_full) {
        in.get_bytes(preamble.hash);
        preamble.layout_version = in.get_u32();
    } else {
        header.base_id = in.get_varint();
    }
    if (!has_tokens(header)) in.fail(Fault::zero_token);
    return preamble;
}

}  // namespace ambit::bunch
