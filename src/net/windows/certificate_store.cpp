// Windows is asked for a verdict rather than for its list of roots: that lacks those which Windows
// has not needed yet, and says nothing of those which it distrusts.
#include "net/windows/certificate_store.hpp"

#include <absl/strings/str_cat.h>
#include <windows.h>

// It needs that.
#include <wincrypt.h>

#include <array>
#include <memory>
#include <system_error>

namespace ambit::net {
namespace {

/// For when Windows downloads a root, which a client's `poll` waits for.
constexpr DWORD download_timeout_ms = 2000;
/// CERT_CHAIN_DISABLE_AIA: no address that a certificate names is fetched.
constexpr DWORD only_what_was_sent = 0x2000;

using Store = std::unique_ptr<void, decltype([](HCERTSTORE store) { CertCloseStore(store, 0); })>;
using Certificate = std::unique_ptr<const CERT_CONTEXT, decltype(&CertFreeCertificateContext)>;
using Chain = std::unique_ptr<const CERT_CHAIN_CONTEXT, decltype(&CertFreeCertificateChain)>;

/// Null if it cannot be read.
Certificate add_to(const Store& store, const std::string& der) {
    const CERT_CONTEXT* added = nullptr;
    CertAddEncodedCertificateToStore(
        store.get(), X509_ASN_ENCODING, reinterpret_cast<const BYTE*>(der.data()),
        static_cast<DWORD>(der.size()), CERT_STORE_ADD_USE_EXISTING, &added);
    return {added, CertFreeCertificateContext};
}

Chain chain_of(const Certificate& leaf, const Store& sent) {
    std::array purposes{const_cast<char*>(szOID_PKIX_KP_SERVER_AUTH)};
    CERT_CHAIN_PARA demands{};
    demands.cbSize = sizeof(demands);
    demands.RequestedUsage = {USAGE_MATCH_TYPE_AND, {purposes.size(), purposes.data()}};
    demands.dwUrlRetrievalTimeout = download_timeout_ms;
    const CERT_CHAIN_CONTEXT* chain = nullptr;
    CertGetCertificateChain(nullptr, leaf.get(), nullptr, sent.get(), &demands, only_what_was_sent,
                            nullptr, &chain);
    return {chain, CertFreeCertificateChain};
}

std::string describe_fault(DWORD code) {
    switch (static_cast<HRESULT>(code)) {
        case CERT_E_CHAINING:
        case CERT_E_UNTRUSTEDROOT: return "its authority is not one that Windows trusts";
        case CERT_E_EXPIRED: return "the certificate has expired, or is not valid yet";
        case CERT_E_WRONG_USAGE: return "the certificate is not for a server";
        case TRUST_E_CERT_SIGNATURE: return "Windows cannot verify a signature in the chain";
        default:
            return absl::StrCat("Windows refuses the certificate with 0x", absl::Hex(code), ": ",
                                std::system_category().message(static_cast<int>(code)));
    }
}

}  // namespace

std::string fault_found_by_windows(const std::string& leaf, std::span<const std::string> links) {
    const Store sent(CertOpenStore(CERT_STORE_PROV_MEMORY, 0, 0, 0, nullptr));
    if (!sent) return describe_fault(GetLastError());
    const Certificate certificate = add_to(sent, leaf);
    if (!certificate) return describe_fault(GetLastError());
    for (const std::string& link : links) add_to(sent, link);
    const Chain chain = chain_of(certificate, sent);
    if (!chain) return describe_fault(GetLastError());

    SSL_EXTRA_CERT_CHAIN_POLICY_PARA any_name{};
    any_name.cbSize = sizeof(any_name);
    any_name.dwAuthType = AUTHTYPE_SERVER;
    CERT_CHAIN_POLICY_PARA policy{sizeof(policy), 0, &any_name};
    CERT_CHAIN_POLICY_STATUS verdict{};
    verdict.cbSize = sizeof(verdict);
    if (!CertVerifyCertificateChainPolicy(CERT_CHAIN_POLICY_SSL, chain.get(), &policy, &verdict))
        return describe_fault(GetLastError());
    if (verdict.dwError != 0) return describe_fault(verdict.dwError);
    // Whatever the policy lets pass, a chain with a fault is not trusted.
    if (chain->TrustStatus.dwErrorStatus != CERT_TRUST_NO_ERROR)
        return describe_fault(CERT_E_CHAINING);
    return "";
}

}  // namespace ambit::net
