find_package(PkgConfig REQUIRED)
pkg_check_modules(NGTCP2 REQUIRED IMPORTED_TARGET GLOBAL
  libngtcp2>=1.11 libngtcp2_crypto_gnutls>=1.11 gnutls)
find_package(absl REQUIRED GLOBAL)

ambit_library(net
  SOURCES address.cpp connection.cpp connection_ending.cpp connection_setup.cpp files.cpp
    gnutls_certificates.cpp gnutls_session.cpp identity.cpp quic_client.cpp quic_server.cpp
    send_queues.cpp udp_socket.cpp
  USES ambit::base PkgConfig::NGTCP2 absl::btree absl::flat_hash_map absl::strings)
