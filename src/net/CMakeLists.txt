find_package(PkgConfig REQUIRED)
find_package(absl REQUIRED GLOBAL)
find_package(Boost 1.81 CONFIG REQUIRED)

if(WIN32)
  pkg_check_modules(NGTCP2 REQUIRED IMPORTED_TARGET GLOBAL libngtcp2_crypto_ossl libngtcp2>=1.12)
  set(system_sources windows/certificate_store.cpp windows/descriptor.cpp windows/file_system.cpp
    windows/openssl_certificates.cpp windows/openssl_session.cpp windows/poller.cpp
    windows/udp_calls.cpp)
  set(system_libraries OpenSSL::SSL crypt32 winmm ws2_32)
  # Its header's macros clash with OpenSSL's types.
  set_source_files_properties(windows/certificate_store.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS CERT_CHAIN_PARA_HAS_EXTRA_FIELDS)
else()
  pkg_check_modules(NGTCP2 REQUIRED IMPORTED_TARGET GLOBAL
    libngtcp2>=1.11 libngtcp2_crypto_gnutls>=1.11 gnutls)
  set(system_sources gnutls_certificates.cpp gnutls_session.cpp linux/descriptor.cpp
    linux/file_system.cpp linux/poller.cpp linux/udp_calls.cpp)
endif()

ambit_library(net
  SOURCES address.cpp clock.cpp connection.cpp connection_ending.cpp connection_setup.cpp files.cpp
    identity.cpp quic_client.cpp quic_server.cpp send_queues.cpp site_rules.cpp tcp_socket.cpp
    tls_rules.cpp udp_socket.cpp web_connection.cpp web_server.cpp ${system_sources}
  USES ambit::base PkgConfig::NGTCP2 absl::flat_hash_map absl::strings ${system_libraries})
target_sources(ambit_net PRIVATE address_group.cpp certificate_watch.cpp http.cpp http_files.cpp
  proxies.cpp web_server_arrivals.cpp)
target_link_libraries(ambit_net PRIVATE $<BUILD_INTERFACE:Boost::headers>)

pkg_check_modules(NGHTTP3 REQUIRED IMPORTED_TARGET GLOBAL libnghttp3>=1.8)
target_sources(ambit_net PRIVATE connection_web.cpp http3/control_stream.cpp http3/fields.cpp
  http3/framing.cpp http3/request_stream.cpp http3/session.cpp quic_server_arrivals.cpp
  quic_server_lanes.cpp stateless.cpp)
target_link_libraries(ambit_net PRIVATE PkgConfig::NGHTTP3)

# A test can link a clock of its own only while this one has an object file to itself.
set_source_files_properties(clock.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Beast is slow to compile, and the rest changes more often.
set_source_files_properties(web_connection.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
