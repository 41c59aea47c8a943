// Declares classes in C++. Mistakes are reported by `SchemaBuilder::build`.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "ambit/schema.hpp"

namespace ambit {

/// Adds fields to one class. It must not outlive its `SchemaBuilder`; the handles may.
class ClassBuilder {
public:
    ClassId id() const { return id_; }

    ClassBuilder& layout_version(std::uint32_t version);
    ClassBuilder& ownership(Ownership ownership);
    ClassBuilder& priority(float priority);

    /// Adds the usual position, named "pos": ±100 km on each axis, in metres, at 1 cm.
    Field<Vec3> position(FieldOptions options = {});
    /// Name fields of this class as its position and its rotation.
    ClassBuilder& use_as_position(Field<Vec3> field);
    ClassBuilder& use_as_rotation(FieldId field);

    Field<bool> boolean(std::string name, FieldOptions options = {});
    Field<std::int64_t> integer(std::string name, std::int64_t min, std::int64_t max,
                                FieldOptions options = {});
    Field<std::int64_t> unsigned_integer(std::string name, std::int64_t max,
                                         FieldOptions options = {});
    /// The values are 0, 1, ... in the order of `enumerators`. `E` may be the game's own enum.
    template <class E = std::int64_t>
    Field<E> enumeration(std::string name, std::vector<std::string> enumerators,
                         FieldOptions options = {}) {
        return {add_enumeration(std::move(name), std::move(enumerators), options)};
    }
    Field<float> scalar(std::string name, float min, float max, std::uint32_t values_per_unit,
                        FieldOptions options = {});
    Field<Vec3> vector3(std::string name, Vec3 min, Vec3 max, std::uint32_t values_per_unit,
                        FieldOptions options = {});
    Field<Quat> quaternion(std::string name, std::uint32_t bits = 10, FieldOptions options = {});
    Field<float> angle(std::string name, std::uint32_t bits = 10, FieldOptions options = {});
    Field<Bytes> bytes(std::string name, std::uint32_t max_length, FieldOptions options = {});
    Field<std::string_view> string(std::string name, std::uint32_t max_length,
                                   FieldOptions options = {});

private:
    friend class SchemaBuilder;
    ClassBuilder(ClassInfo& info, ClassId id) : info_(&info), id_(id) {}
    FieldId add(FieldInfo field);
    FieldId add_enumeration(std::string name, std::vector<std::string> enumerators,
                            FieldOptions options);

    ClassInfo* info_;
    ClassId id_;
};

class SchemaBuilder {
public:
    ClassBuilder add_class(std::string name);
    Result<Schema> build() const;

private:
    std::deque<ClassInfo> classes_;
};

}  // namespace ambit
