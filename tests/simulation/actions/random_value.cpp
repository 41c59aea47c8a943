#include "simulation/actions/random_value.hpp"

#include <algorithm>

#include "simulation/model/quantise.hpp"

namespace ambit::simulation {
namespace {

using test::Random;

std::int64_t any_integer(std::int64_t min, std::int64_t max, Random& random) {
    return random.chance(0.2) ? random.one_of({min, max}) : random.between(min, max);
}

float any_real(float min, float max, Random& random) {
    return random.chance(0.1) ? random.one_of({min, max})
                              : std::clamp(random.real(min, max), min, max);
}

std::string any_text(std::size_t length, Random& random) {
    std::string text;
    while (text.size() < length) {
        const auto letter = random.one_of<std::string_view>({"a", "Z", " ", "é", "€", "𝄞"});
        text += text.size() + letter.size() <= length ? letter : ".";
    }
    return text;
}

EntityId any_target(const Model& model, Random& random) {
    if (random.chance(0.1) || model.entities.empty()) return {};
    if (random.chance(0.15) && !model.departed.empty()) return random.pick(model.departed);
    return random.pick(model.entities).first;
}

StoredValue random_value(const FieldInfo& field, Random& random, const Model& model) {
    const auto length = [&] {
        return static_cast<std::size_t>(any_integer(0, field.max_length, random));
    };
    switch (field.type) {
        case FieldType::boolean: return random.chance(0.5);
        case FieldType::scalar: return any_real(field.min.x, field.max.x, random);
        case FieldType::angle: return random.real(-20, 20);
        case FieldType::vector3:
            return Vec3{any_real(field.min.x, field.max.x, random),
                        any_real(field.min.y, field.max.y, random),
                        any_real(field.min.z, field.max.z, random)};
        case FieldType::quaternion:
            return Quat{random.real(-1, 1), random.real(-1, 1), random.real(-1, 1),
                        random.real(-1, 1)};
        case FieldType::string: return any_text(length(), random);
        case FieldType::bytes: {
            Blob blob(length());
            for (std::uint8_t& byte : blob) byte = static_cast<std::uint8_t>(random.bits());
            return blob;
        }
        case FieldType::reference: return any_target(model, random);
        default: return any_integer(field.int_min, field.int_max, random);
    }
}

Data any_data(Random& random, const Model& model, int depth) {
    const auto part = [&] { return any_data(random, model, depth + 1); };
    switch (random.below(depth < 2 ? 10 : 8)) {
        case 0: return random.chance(0.5) ? Data() : Data(random.chance(0.5));
        case 1: return static_cast<std::int64_t>(random.bits()) >> random.below(64);
        case 2: return double{random.real(-1e6F, 1e6F)};
        case 3:
        case 4: return any_text(random.below(20), random);
        case 5: {
            const Blob blob(random.chance(0.2) ? 1300 : 5,
                            static_cast<std::uint8_t>(random.bits()));
            return Bytes(blob);
        }
        case 6:
        case 7: return any_target(model, random);
        case 8: return Data::list({part(), part(), part()});
        default: return Data::object({{"b", part()}, {"a", part()}});
    }
}

}  // namespace

Data random_data(Random& random, const Model& model) { return any_data(random, model, 0); }

StoredValues random_values(const FieldInfo& field, Random& random, const Model& model) {
    StoredValues values;
    for (const FieldInfo& part : parts_of(field))
        values.push_back(random_value(part, random, model));
    return values;
}

}  // namespace ambit::simulation
