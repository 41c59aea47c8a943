// A C++ header: one namespace of handles for each class, and the schema itself.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ranges>

#include "languages.hpp"
#include "names.hpp"

namespace ambit::cli::gen {
namespace {

/// Keywords, lower-case macros of common platforms, and what the header itself declares.
constexpr std::string_view reserved_words =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue contract_assert decltype default delete do double dynamic_cast else enum"
    " explicit export extern false float for friend goto if inline int long mutable namespace new"
    " noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct"
    " switch template this thread_local throw true try typedef typeid typename typeof union"
    " unsigned using virtual void volatile wchar_t while xor xor_eq"
    " errno far i386 interface linux math_errhandling near sched_priority small stderr stdin stdout"
    " unix class_id schema ";

bool is_reserved(std::string_view word) {
    return reserved_words.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

bool has_lower_case(std::string_view word) {
    return std::ranges::any_of(word, [](char letter) { return std::islower(letter) != 0; });
}

/// A name in capitals, such as EOF, may well be a macro.
std::string value_name(std::string_view name) {
    std::string word = identifier(name);
    if (!has_lower_case(word)) {
        for (char& letter : word) letter = static_cast<char>(std::tolower(letter));
    }
    return is_reserved(word) ? word + "_" : word;
}

std::string type_name(std::string_view name) {
    const std::string handle = value_name(name);
    const std::string word = pascal_case(handle);
    return word == handle || !has_lower_case(word) ? word + "Type" : word;
}

bool is_legal_namespace(const std::string& name_space) {
    if (name_space.empty() || name_space == "ambit" || name_space == "std") return false;
    return std::ranges::all_of(
        std::views::split(name_space, std::string_view("::")), [](auto letters) {
            const std::string_view part(letters.begin(), letters.end());
            return part == identifier(part) && (part == "schema" || !is_reserved(part));
        });
}

/// Shows the schema's own spelling where it differs. Quoting keeps a backslash off the line's end.
std::string spelling_note(std::string_view name, std::string_view word) {
    return name == word ? "" : fmt::format("  // {:?}", name);
}

class ClassWriter {
public:
    ClassWriter(const ClassInfo& info, std::optional<Error>& collision)
        : info_(info), collision_(collision), scope_(collision) {}

    std::string write(const std::string& word, std::size_t class_index) {
        std::string handles;
        for (std::size_t index = 0; index < info_.fields.size(); ++index) {
            const FieldInfo& field = info_.fields[index];
            const std::string place = fmt::format("class {:?}, field {:?}", info_.name, field.name);
            const std::string type = type_of(field, type_name(field.name), place);
            const std::string handle = scope_.declare(value_name(field.name), place);
            handles +=
                fmt::format("inline constexpr ::ambit::Field<{}> {}{{{{class_id, {}}}}};{}\n", type,
                            handle, index, spelling_note(field.name, handle));
        }
        if (info_.has_input()) handles += write_input();
        return fmt::format(
            "namespace {0} {{{1}\n\n{2}inline constexpr ::ambit::ClassId class_id{{{3}}};\n{4}\n}} "
            " // namespace {0}\n\n",
            word, spelling_note(info_.name, word), types_, class_index, handles);
    }

private:
    /// In a namespace of their own, since a member is often named as the field that it drives.
    std::string write_input() {
        const std::string input = fmt::format("the input of class {:?}", info_.name);
        Scope members(collision_);
        std::string handles;
        std::size_t index = 0;
        for (const FieldInfo& member : info_.input.members) {
            const std::string place = fmt::format("{}, member {:?}", input, member.name);
            const std::string type = type_of(member, "Input" + type_name(member.name), place);
            const std::string handle = members.declare(value_name(member.name), place);
            handles += fmt::format("inline constexpr ::ambit::InputField<{}> {}{{{}}};{}\n", type,
                                   handle, index++, spelling_note(member.name, handle));
        }
        return fmt::format("\nnamespace {0} {{\n{1}}}  // namespace {0}\n",
                           scope_.declare("input", input), handles);
    }

    /// Declares an enum or a record under `name` first, if the codec needs one.
    std::string type_of(const FieldInfo& codec, const std::string& name, const std::string& place) {
        switch (codec.type) {
            case FieldType::boolean: return "bool";
            case FieldType::enumeration:
                if (!codec.enumerators.empty()) return declare_enum(codec, name, place);
                break;
            case FieldType::integer:
            case FieldType::unsigned_integer: break;
            case FieldType::scalar:
            case FieldType::angle: return "float";
            case FieldType::vector3: return "::ambit::Vec3";
            case FieldType::quaternion: return "::ambit::Quat";
            case FieldType::bytes: return "::ambit::Bytes";
            case FieldType::string: return "::std::string_view";
            case FieldType::reference: return "::ambit::EntityId";
            case FieldType::record: return declare_record(codec, name, place);
            case FieldType::collection:
                return fmt::format("::ambit::Collection<{}>",
                                   type_of(codec.members.front(), name + "Item", place));
        }
        return "::std::int64_t";
    }

    std::string declare_enum(const FieldInfo& codec, const std::string& name,
                             const std::string& place) {
        Scope enumerators(collision_);
        types_ += fmt::format("enum class {} : ::std::int64_t {{\n", name);
        for (const std::string& value : codec.enumerators) {
            const std::string word =
                enumerators.declare(value_name(value), fmt::format("{}, value {:?}", place, value));
            types_ += fmt::format("    {},{}\n", word, spelling_note(value, word));
        }
        types_ += "};\n\n";
        return scope_.declare(name, "the type of " + place);
    }

    std::string declare_record(const FieldInfo& codec, const std::string& name,
                               const std::string& place) {
        std::string members;
        for (const FieldInfo& member : codec.members) {
            const std::string type = type_of(member, name + type_name(member.name),
                                             fmt::format("{}, member {:?}", place, member.name));
            const bool is_last = &member == &codec.members.back();
            members += fmt::format("    {}{}  // {:?}\n", type, is_last ? ">;" : ",", member.name);
        }
        types_ += fmt::format("using {} = ::ambit::Record<\n{}\n", name, members);
        return scope_.declare(name, "the type of " + place);
    }

    const ClassInfo& info_;
    std::optional<Error>& collision_;
    Scope scope_;
    std::string types_;
};

constexpr std::string_view header =
    R"(// Written by `ambit schema gen`. To change it, edit the schema and generate it again.
#pragma once

#include <ambit/schema.hpp>
#include <cstdint>
#include <string_view>

namespace {name_space} {{

{classes}/// The schema that these handles belong to.
inline const ::ambit::Schema& schema() {{
    static constexpr ::std::uint8_t descriptor[] = {{
{descriptor}    }};
    static const ::ambit::Schema built = ::ambit::Schema::from_descriptor(descriptor).value();
    return built;
}}

}}  // namespace {name_space}
)";

}  // namespace

Result<std::string> generate_cpp(const Schema& schema, const std::optional<std::string>& chosen) {
    const std::string name_space = chosen.value_or("game");
    if (!is_legal_namespace(name_space)) {
        return Error{
            Errc::bad_config,
            fmt::format(
                "--namespace must be a C++ name of your own, such as game or my::game, not {:?}",
                name_space)};
    }
    std::optional<Error> collision;
    Scope scope(collision);
    std::string classes;
    std::size_t index = 0;
    for (const ClassInfo& info : schema.classes()) {
        const std::string word =
            scope.declare(value_name(info.name), fmt::format("class {:?}", info.name));
        classes += ClassWriter(info, collision).write(word, index++);
    }
    if (collision) return *collision;
    return fmt::format(header, fmt::arg("name_space", name_space), fmt::arg("classes", classes),
                       fmt::arg("descriptor", byte_rows(schema.descriptor(), "        ")));
}

}  // namespace ambit::cli::gen
