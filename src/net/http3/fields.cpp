#include "net/http3/fields.hpp"

#include <nghttp3/nghttp3.h>

#include <array>
#include <memory>

#include "ambit/result.hpp"

namespace ambit::net::http3 {
namespace {

/// What HTTP/3 counts for a field beyond its name and value.
constexpr std::size_t field_overhead_bytes = 32;

/// For calls that fail only when memory runs out, which ends the program as it does elsewhere.
void require_memory(int code) {
    if (code != 0) abort_with({Errc::network, nghttp3_strerror(code)});
}

template <class Object, class Create, class... Arguments>
auto make_qpack_object(Create create, void (*destroy)(Object*), Arguments... arguments) {
    Object* object = nullptr;
    require_memory(create(&object, arguments..., nghttp3_mem_default()));
    return std::unique_ptr<Object, void (*)(Object*)>(object, destroy);
}

std::string take_text(nghttp3_rcbuf* shared) {
    const nghttp3_vec bytes = nghttp3_rcbuf_get_buf(shared);
    std::string text(bytes.base, bytes.base + bytes.len);
    nghttp3_rcbuf_decref(shared);
    return text;
}

}  // namespace

Buffer encode_fields(const std::vector<Field>& fields) {
    std::vector<nghttp3_nv> views;
    views.reserve(fields.size());
    for (const auto& [name, value] : fields) {
        views.push_back({reinterpret_cast<const std::uint8_t*>(name.data()),
                         reinterpret_cast<const std::uint8_t*>(value.data()), name.size(),
                         value.size(), NGHTTP3_NV_FLAG_NONE});
    }
    const auto encoder = make_qpack_object(nghttp3_qpack_encoder_new, nghttp3_qpack_encoder_del, 0);
    std::array<nghttp3_buf, 3> parts{};
    auto& [prefix, lines, empty_instructions] = parts;
    require_memory(nghttp3_qpack_encoder_encode(encoder.get(), &prefix, &lines, &empty_instructions,
                                                0, views.data(), views.size()));
    Buffer payload;
    for (nghttp3_buf& part : parts) {
        payload.insert(payload.end(), part.pos, part.last);
        nghttp3_buf_free(&part, nghttp3_mem_default());
    }
    return payload;
}

std::optional<std::vector<Field>> decode_fields(Bytes payload) {
    const auto decoder =
        make_qpack_object(nghttp3_qpack_decoder_new, nghttp3_qpack_decoder_del, 0, 0);
    const auto stream =
        make_qpack_object(nghttp3_qpack_stream_context_new, nghttp3_qpack_stream_context_del, 0);
    std::vector<Field> fields;
    for (std::size_t counted = 0; counted <= fields_bytes_max;) {
        nghttp3_qpack_nv field{};
        std::uint8_t flags = 0;
        const nghttp3_ssize taken = nghttp3_qpack_decoder_read_request(
            decoder.get(), stream.get(), &field, &flags, payload.data(), payload.size(), 1);
        if (taken < 0) break;
        if ((flags & NGHTTP3_QPACK_DECODE_FLAG_FINAL) != 0) return fields;
        if ((flags & NGHTTP3_QPACK_DECODE_FLAG_EMIT) == 0) break;
        payload = payload.subspan(static_cast<std::size_t>(taken));
        fields.push_back({take_text(field.name), take_text(field.value)});
        counted += fields.back().name.size() + fields.back().value.size() + field_overhead_bytes;
    }
    return std::nullopt;
}

}  // namespace ambit::net::http3
