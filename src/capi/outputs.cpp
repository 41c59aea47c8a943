#include "capi/outputs.hpp"

namespace ambit::capi {
namespace {

struct Tagged {
    using Out = ambit_value;
    Out operator()(bool value) const { return {AMBIT_BOOLEAN, {.boolean = value}}; }
    Out operator()(std::int64_t value) const { return {AMBIT_INTEGER, {.integer = value}}; }
    Out operator()(float value) const { return {AMBIT_REAL, {.real = value}}; }
    Out operator()(Vec3 value) const { return {AMBIT_VEC3, {.vec3 = c_vec3(value)}}; }
    Out operator()(Quat value) const { return {AMBIT_QUAT, {.quat = c_quat(value)}}; }
    Out operator()(std::string_view value) const { return {AMBIT_TEXT, {.text = c_text(value)}}; }
    Out operator()(Bytes value) const { return {AMBIT_BYTES, {.bytes = c_bytes(value)}}; }
    Out operator()(EntityId value) const { return {AMBIT_ENTITY, {.entity = c_id(value)}}; }
};

}  // namespace

ambit_value c_value(const Value& value) { return std::visit(Tagged(), value); }

ambit_text Copies::text(std::string_view text) {
    return text.empty() ? ambit_text{"", 0} : c_text(kept_.emplace_back(text));
}

ambit_bytes Copies::bytes(Bytes bytes) {
    const ambit_text copy = text({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    return {reinterpret_cast<const std::uint8_t*>(copy.data), copy.size};
}

ambit_value Copies::value(const Value& value) {
    ambit_value copy = c_value(value);
    if (const auto* view = std::get_if<std::string_view>(&value)) copy.as.text = text(*view);
    if (const auto* view = std::get_if<Bytes>(&value)) copy.as.bytes = bytes(*view);
    return copy;
}

ambit_bytes Copies::data(const std::optional<Data>& data) {
    return data ? bytes(data->msgpack()) : ambit_bytes{};
}

ambit_bytes Copies::args(const Args& args) {
    return args.empty() ? ambit_bytes{} : bytes(Data::list(args).msgpack());
}

void Outputs::put(const Group& group, ambit_group_info& out) {
    out = {group.max_entities_in_stream, group.max_streaming_distance};
}

void Outputs::put(const VirtualEntityInfo& info, ambit_virtual_info& out) {
    out = {c_id(info.group), info.streaming_distance, info.visible};
}

void Outputs::put(const Value& value, ambit_value& out) {
    of_value_.clear();
    out = of_value_.value(value);
}

void Outputs::put(const std::vector<Value>& values, ambit_values& out) {
    of_values_.clear();
    values_.clear();
    for (const Value& value : values) values_.push_back(of_values_.value(value));
    out = {values_.data(), values_.size()};
}

void Outputs::put(const std::optional<Data>& data, ambit_bytes& out) {
    of_data_.clear();
    out = of_data_.data(data);
}

void Outputs::put(std::vector<std::string> texts, ambit_texts& out) {
    strings_ = std::move(texts);
    texts_.clear();
    for (const std::string& text : strings_) texts_.push_back(c_text(text));
    out = {texts_.data(), texts_.size()};
}

void Outputs::put(std::span<const Outgoing> messages, ambit_outgoings& out) {
    messages_.clear();
    for (const Outgoing& message : messages) {
        messages_.push_back({c_id(message.connection), static_cast<ambit_channel>(message.channel),
                             c_bytes(message.bytes)});
    }
    out = {messages_.data(), messages_.size()};
}

}  // namespace ambit::capi
