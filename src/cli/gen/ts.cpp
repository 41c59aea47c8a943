// A TypeScript module for both ends: the types of each class's fields, and the schema itself.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "ambit/config.hpp"
#include "languages.hpp"
#include "names.hpp"

namespace ambit::cli::gen {
namespace {

std::string string_literal(const std::string& text) { return nlohmann::json(text).dump(); }

/// Scripts use the schema's own names, so none is respelt and no two can collide.
std::string property_key(const std::string& name) {
    return name == identifier(name) ? name : string_literal(name);
}

class TypeWriter {
public:
    std::string write(const ClassInfo& info) {
        std::string fields;
        for (const FieldInfo& field : info.fields) {
            fields += fmt::format("        {}{}: {};\n",
                                  field.type == FieldType::collection ? "readonly " : "",
                                  property_key(field.name), type_of(field));
        }
        std::string parts = part("fields", fields);
        if (info.has_input())
            parts += part("input", input_of(info)) + part("state", state_of(info));
        return fmt::format("    {}: {{\n      type: \"{}\";\n{}    }};\n", property_key(info.name),
                           name_of(info.entity_type()), parts);
    }

    /// Only what `write` has used, since projects forbid unused imports.
    const std::set<std::string>& imports() const { return imports_; }
    bool has_references() const { return has_references_; }

private:
    static std::string part(std::string_view name, const std::string& properties) {
        return fmt::format("      {}: {{\n{}      }};\n", name, properties);
    }

    std::string input_of(const ClassInfo& info) {
        std::string members;
        for (const FieldInfo& member : info.input.members)
            members += fmt::format("        {}: {};\n", property_key(member.name), type_of(member));
        return members;
    }

    /// A step reads the fields that hold one value, and writes those that are predicted.
    std::string state_of(const ClassInfo& info) {
        std::string fields;
        for (const FieldInfo& field : info.fields) {
            if (field.type == FieldType::record || field.type == FieldType::collection) continue;
            const std::string key = property_key(field.name), type = type_of(field);
            if (!field.options.predicted) {
                fields += fmt::format("        readonly {}: {};\n", key, type);
            } else if (field.type == FieldType::vector3 || field.type == FieldType::quaternion) {
                fields += fmt::format("        get {0}(): {1};\n        set {0}(value: {2});\n",
                                      key, type, imported(type + "Like"));
            } else {
                fields += fmt::format("        {}: {};\n", key, type);
            }
        }
        return fields;
    }

    std::string type_of(const FieldInfo& codec) {
        std::vector<std::string> parts;
        switch (codec.type) {
            case FieldType::boolean: return "boolean";
            case FieldType::integer:
            case FieldType::unsigned_integer:
            case FieldType::scalar:
            case FieldType::angle: break;
            case FieldType::enumeration:
                if (codec.enumerators.empty()) break;
                for (const std::string& value : codec.enumerators)
                    parts.push_back(string_literal(value));
                return fmt::format("{}", fmt::join(parts, " | "));
            case FieldType::vector3: return imported("Vector3");
            case FieldType::quaternion: return imported("Quaternion");
            case FieldType::bytes: return "Uint8Array";
            case FieldType::string: return "string";
            case FieldType::reference: has_references_ = true; return "E | null";
            case FieldType::record:
                for (const FieldInfo& member : codec.members)
                    parts.push_back(property_key(member.name) + ": " + type_of(member));
                return fmt::format("Readonly<{{ {} }}>", fmt::join(parts, "; "));
            case FieldType::collection:
                return imported("Collection") + "<" + type_of(codec.members.front()) + ">";
        }
        return "number";
    }

    std::string imported(const std::string& name) { return *imports_.insert(name).first; }

    std::set<std::string> imports_;
    bool has_references_ = false;
};

constexpr std::string_view typescript_module =
    R"(// Written by `ambit schema gen`. To change it, edit the schema and generate it again.
import type {{ {imports} }} from "@ambit/client/shared";

// prettier-ignore
declare module "@ambit/client/shared" {{
{excuse}  interface Classes<E> {{
{classes}  }}
}}

/** For the `schema` option of `connect`: a server with other classes then refuses the client. */
// prettier-ignore
export const descriptor = new Uint8Array([
{descriptor}]);
)";

}  // namespace

Result<std::string> generate_ts(const Schema& schema,
                                const std::optional<std::string>& name_space) {
    if (name_space) return Error{Errc::bad_config, "a TypeScript module takes no --namespace"};
    TypeWriter writer;
    std::string classes;
    for (const ClassInfo& info : schema.classes()) classes += writer.write(info);
    // The parameter must be named E even where no field uses it.
    const std::string_view excuse =
        writer.has_references()
            ? ""
            : "  // eslint-disable-next-line @typescript-eslint/no-unused-vars\n";
    return fmt::format(typescript_module, fmt::arg("excuse", excuse),
                       fmt::arg("imports", fmt::join(writer.imports(), ", ")),
                       fmt::arg("classes", classes),
                       fmt::arg("descriptor", byte_rows(schema.descriptor(), "  ")));
}

}  // namespace ambit::cli::gen
