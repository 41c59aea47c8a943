// Typed access to TOML, with errors that name the file and line. Failures travel as `Failure`
// exceptions, which `catching` turns into results before they can leave the library.
#pragma once

#include <toml++/toml.h>

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ambit/result.hpp"
#include "ambit/types.hpp"

namespace ambit::config {

struct Failure {
    Error error;
};

template <class Read>
auto catching(const Read& read) -> Result<decltype(read())> {
    try {
        return read();
    } catch (const Failure& failure) {
        return failure.error;
    }
}

toml::table parse_toml_file(const std::filesystem::path& file);

/// One key and its value. It refers into the parsed file.
class Entry {
public:
    /// `context` starts every message, to name the class and field.
    Entry(const toml::key& key, const toml::node& value, std::string context);

    std::string_view key() const { return key_->str(); }
    const toml::node& value() const { return *value_; }
    Entry within(std::string context) const { return {*key_, *value_, std::move(context)}; }

    /// These fail unless the value is of that kind. 30 and 30.0 are the same number.
    bool boolean() const;
    float real() const;
    std::string text() const;
    std::vector<std::string> texts() const;
    /// One number for all three axes, or [x, y, z].
    Vec3 vector() const;
    /// The place of the value among `words`.
    std::size_t choice(std::span<const std::string_view> words) const;
    template <std::integral T>
    T whole(T max = std::numeric_limits<T>::max()) const {
        return static_cast<T>(whole(std::numeric_limits<T>::min(), max));
    }

    [[noreturn]] void fail(const std::string& cause, Errc code = Errc::bad_config) const;
    /// Fails with "KEY must be `expected`, not VALUE".
    [[noreturn]] void reject(const std::string& expected) const;

private:
    std::int64_t whole(std::int64_t min, std::int64_t max) const;

    const toml::key* key_;
    const toml::node* value_;
    std::string context_;
};

/// A table's entries, in the order of the file.
class TableReader {
public:
    explicit TableReader(const toml::table& table, const std::string& context = "");
    /// Fails unless the entry's value is a table.
    TableReader(const Entry& entry, const std::string& context);

    const std::vector<Entry>& entries() const { return entries_; }
    /// Null if there is no such key.
    const Entry* find(std::string_view key) const;
    /// Fails at the first key that is not one of `keys`, offering the nearest.
    void allow_only(std::span<const std::string_view> keys) const;

private:
    std::vector<Entry> entries_;
};

}  // namespace ambit::config
