#include "bunch/field_coder.hpp"

namespace ambit::bunch {

Verdict encode_record(const FieldInfo& record, std::span<const Item> members, Buffer& out) {
    if (record.type != FieldType::record || members.size() != record.members.size()) {
        return Fault::wrong_kind;
    }
    BodyWriter writer(out);
    for (std::uint32_t i = 0; i < members.size(); ++i) {
        const FieldCoder coder(WireCodec::of(record.members[i]));
        if (const Fault fault = coder.check_item(members[i]); fault != Fault::none) {
            writer.abandon();
            return {fault, i};
        }
        coder.write_item(members[i], writer);
    }
    writer.finish();
    return {};
}

Verdict decode_record(const FieldInfo& record, Bytes value, std::vector<Item>& out) {
    BodyReader in(value);
    if (record.type != FieldType::record) in.fail(Fault::wrong_kind);
    out.resize(record.members.size());
    std::optional<std::uint32_t> member_at_fault;
    for (std::uint32_t i = 0; i < out.size() && in.ok(); ++i) {
        FieldCoder(WireCodec::of(record.members[i])).read(in, out[i]);
        if (!in.ok()) member_at_fault = i;
    }
    in.expect_end();
    if (!in.ok()) out.clear();
    return {in.fault(), member_at_fault};
}

}  // namespace ambit::bunch
