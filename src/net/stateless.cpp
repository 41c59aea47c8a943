#include "net/stateless.hpp"

#include <ngtcp2/ngtcp2_crypto.h>

#include <algorithm>
#include <array>

#include "net/file_system.hpp"

namespace ambit::net {
namespace {

constexpr Time token_life = std::chrono::seconds(10);
/// Long enough to pass for a packet with the longest connection id.
constexpr std::size_t reset_bytes_max = 43;

// Servers may share a key. If they shared the secret too, any of them would hand a stranger the
// token that ends a connection with another (RFC 9000, section 21.11).
Secret reset_secret_for(const Identity& identity, const Address& local) {
    const std::optional<std::string> machine = machine_identity();
    if (!machine) return random_secret();
    return derive_secret(identity, "stateless reset\n" + local.text() + "\n" + *machine);
}

}  // namespace

StatelessReplies::StatelessReplies(UdpSocket& socket, const Identity& identity)
    : socket_(&socket),
      retry_secret_(random_secret()),
      reset_secret_(reset_secret_for(identity, socket.local())) {}

void StatelessReplies::commit(const Path& path, ngtcp2_ssize size) {
    if (size > 0) socket_->commit(path, static_cast<std::size_t>(size));
}

void StatelessReplies::offer_versions(const Path& path, const ngtcp2_version_cid& ids) {
    const std::uint32_t version = NGTCP2_PROTO_VER_V1;
    std::uint8_t noise = 0;
    fill_random({&noise, 1});
    const std::span<std::uint8_t> room = socket_->next_packet();
    commit(path,
           ngtcp2_pkt_write_version_negotiation(room.data(), room.size(), noise, ids.scid,
                                                ids.scidlen, ids.dcid, ids.dcidlen, &version, 1));
}

void StatelessReplies::refuse(const Path& path, const ngtcp2_pkt_hd& header,
                              std::string_view phrase, std::uint64_t code) {
    const std::span<std::uint8_t> room = socket_->next_packet();
    commit(path, ngtcp2_crypto_write_connection_close(
                     room.data(), room.size(), header.version, &header.scid, &header.dcid, code,
                     reinterpret_cast<const std::uint8_t*>(phrase.data()), phrase.size()));
}

void StatelessReplies::retry(const Path& path, const ngtcp2_pkt_hd& header) {
    const ngtcp2_cid next_id = random_id(NGTCP2_MAX_CIDLEN);
    std::array<std::uint8_t, NGTCP2_CRYPTO_MAX_RETRY_TOKENLEN2> token{};
    const ngtcp2_ssize size = ngtcp2_crypto_generate_retry_token2(
        token.data(), retry_secret_.data(), retry_secret_.size(), header.version,
        path.remote.data(), path.remote.size(), &next_id, &header.dcid, to_nanoseconds(now()));
    if (size < 0) return;
    const std::span<std::uint8_t> room = socket_->next_packet();
    commit(path, ngtcp2_crypto_write_retry(room.data(), room.size(), header.version, &header.scid,
                                           &next_id, &header.dcid, token.data(),
                                           static_cast<std::size_t>(size)));
}

bool StatelessReplies::answers_retry(const ngtcp2_pkt_hd& header) {
    return header.tokenlen == NGTCP2_CRYPTO_MAX_RETRY_TOKENLEN2 &&
           header.token[0] == NGTCP2_CRYPTO_TOKEN_MAGIC_RETRY2;
}

std::optional<ngtcp2_cid> StatelessReplies::check_token(const Path& path,
                                                        const ngtcp2_pkt_hd& header) const {
    ngtcp2_cid first_id{};
    const int code = ngtcp2_crypto_verify_retry_token2(
        &first_id, header.token, header.tokenlen, retry_secret_.data(), retry_secret_.size(),
        header.version, path.remote.data(), path.remote.size(), &header.dcid,
        to_nanoseconds(token_life), to_nanoseconds(now()));
    return code == 0 ? std::optional(first_id) : std::nullopt;
}

ResetToken StatelessReplies::reset_token(const ngtcp2_cid& id) const {
    ResetToken token{};
    if (ngtcp2_crypto_generate_stateless_reset_token(token.data(), reset_secret_.data(),
                                                     reset_secret_.size(), &id) != 0) {
        fill_random(token);
    }
    return token;
}

void StatelessReplies::reset(const Packet& packet, const ngtcp2_version_cid& ids) {
    ngtcp2_cid id{};
    ngtcp2_cid_init(&id, ids.dcid, ids.dcidlen);
    std::array<std::uint8_t, reset_bytes_max> noise{};
    fill_random(noise);
    // Each is shorter than the last, so two servers cannot go on resetting each other.
    const std::size_t size = std::min(packet.bytes.size() - 1, reset_bytes_max);
    commit(packet.path,
           ngtcp2_pkt_write_stateless_reset(socket_->next_packet().data(), size,
                                            reset_token(id).data(), noise.data(), noise.size()));
}

}  // namespace ambit::net
