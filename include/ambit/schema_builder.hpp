// Declares classes in C++. Mistakes are reported by `SchemaBuilder::build`.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "ambit/schema.hpp"

namespace ambit {

/// A codec for values of type `T`: a collection's item or a record's member.
template <class T>
struct Codec {
    FieldInfo info;
};

/// Makes codecs. A record's members need names; an item's is not used.
namespace codec {

Codec<bool> boolean(std::string name);
Codec<std::int64_t> integer(std::string name, std::int64_t min, std::int64_t max);
Codec<std::int64_t> unsigned_integer(std::string name, std::int64_t max);
Codec<std::int64_t> enumeration(std::string name, std::vector<std::string> enumerators);
Codec<float> scalar(std::string name, float min, float max, std::uint32_t values_per_unit);
Codec<Vec3> vector3(std::string name, Vec3 min, Vec3 max, std::uint32_t values_per_unit);
Codec<Quat> quaternion(std::string name, std::uint32_t bits = 10);
Codec<float> angle(std::string name, std::uint32_t bits = 10);
Codec<Bytes> bytes(std::string name, std::uint32_t max_length);
Codec<std::string_view> string(std::string name, std::uint32_t max_length);
Codec<EntityId> reference(std::string name);

template <class... Members>
Codec<Record<Members...>> record(std::string name, Codec<Members>... members) {
    FieldInfo info{.type = FieldType::record};
    info.name = std::move(name);
    (info.members.push_back(std::move(members.info)), ...);
    return {std::move(info)};
}

}  // namespace codec

/// Adds fields to one class. It must not outlive its `SchemaBuilder`; the handles may.
class ClassBuilder {
public:
    ClassId id() const { return id_; }

    ClassBuilder& layout_version(std::uint32_t version);
    ClassBuilder& min_layout_version(std::uint32_t version);
    ClassBuilder& ownership(Ownership ownership);
    ClassBuilder& ownerless_writes(bool allowed);
    ClassBuilder& priority(float priority);
    ClassBuilder& type(EntityType type);
    ClassBuilder& seats(Seat count);
    ClassBuilder& hitbox(const Hitbox& hitbox);

    /// Adds a member to the class's input, as in `input(codec::boolean("fire"))`.
    template <class T>
    InputField<T> input(Codec<T> member) {
        info_->input.members.push_back(std::move(member.info));
        return {static_cast<std::uint16_t>(info_->input.members.size() - 1)};
    }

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
    Field<EntityId> reference(std::string name, FieldOptions options = {});
    /// A field with this codec and its name, as in `add(codec::record("weapon", ...))`.
    template <class T>
    Field<T> add(Codec<T> codec, FieldOptions options = {}) {
        codec.info.options = options;
        return {add(std::move(codec.info))};
    }
    template <class T>
    Field<Collection<T>> collection(std::string name, Codec<T> item, std::uint32_t max_items,
                                    FieldOptions options = {}) {
        FieldInfo field{.type = FieldType::collection, .options = options, .max_items = max_items};
        field.name = std::move(name);
        field.members.push_back(std::move(item.info));
        return {add(std::move(field))};
    }

private:
    friend class SchemaBuilder;
    ClassBuilder(ClassInfo& info, ClassId id) : info_(&info), id_(id) {}
    FieldId add(FieldInfo field);
    FieldId add_enumeration(std::string name, std::vector<std::string> enumerators,
                            FieldOptions options);

    ClassInfo* info_;
    ClassId id_;
};

/// A ready-made class, to which a game can add fields and whose settings it can change.
struct ReadyMade : ClassBuilder {
    /// The usual position.
    Field<Vec3> pos;
    Field<Quat> rot;
};
struct ReadyMadeModel : ReadyMade {
    /// Any 32-bit number, which only the server writes.
    Field<std::int64_t> model;
};
struct ReadyMadeVehicle : ReadyMadeModel {
    /// In metres a second, so that a new owner can carry on where the last one stopped.
    Field<Vec3> velocity;
};

class SchemaBuilder {
public:
    ClassBuilder add_class(std::string name);

    /// The ready-made classes. In all but the last, the owner writes the position, within
    /// `max_speed`, and the rotation.
    ReadyMadeModel add_player(std::string name = "player", float max_speed = 15);
    /// `Ownership::nearest`, with every seat.
    ReadyMadeVehicle add_vehicle(std::string name = "vehicle", float max_speed = 150);
    /// `Ownership::nearest`, with no ownerless writes.
    ReadyMadeModel add_ped(std::string name = "ped", float max_speed = 15);
    /// `Ownership::manual`.
    ReadyMadeModel add_object(std::string name = "object", float max_speed = 150);
    ReadyMade add_virtual_entity(std::string name = "virtualEntity");

    Result<Schema> build() const;

private:
    std::deque<ClassInfo> classes_;
};

}  // namespace ambit
