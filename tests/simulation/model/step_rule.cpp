#include "simulation/model/step_rule.hpp"

#include <algorithm>
#include <cmath>

#include "simulation/model/geometry.hpp"
#include "simulation/model/quantise.hpp"

namespace ambit::simulation {
namespace {

/// In units a second.
constexpr double stepping_speed_max = 30;

double number_in(const StoredValue& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? 1 : 0;
    if (const auto* whole = std::get_if<std::int64_t>(&value))
        return static_cast<double>(*whole % 1009);
    if (const auto* v = std::get_if<Vec3>(&value)) return v->x + 2.0 * v->y + 3.0 * v->z;
    if (const auto* q = std::get_if<Quat>(&value)) return q->x + 2.0 * q->y + 3.0 * q->z + q->w;
    return std::get<float>(value);
}

float nudged(float value, double by, float min, float max) {
    return std::clamp(static_cast<float>(value + by), min, max);
}

ClassId player_class_in(const Model& model, const Schema& schema) {
    return schema.find_class(model.config.player_class).value();
}

}  // namespace

Move::Move(const Model& model, Tick tick, const StoredValues& input)
    : model_(&model),
      is_rest_(input == initial_input(model)),
      seed_(static_cast<double>(tick) / 50) {
    for (std::size_t i = 0; i < input.size(); ++i)
        seed_ += number_in(input[i]) * static_cast<double>(i + 1);
}

StoredValue Move::after(const FieldRule& rule, const StoredValue& before) const {
    const FieldInfo& info = *rule.info;
    const double push = std::sin(seed_ + rule.index), aside = std::cos(seed_ + rule.index);
    switch (info.type) {
        case FieldType::boolean: return std::get<bool>(before) != (push > 0.5);
        case FieldType::scalar:
            return nudged(std::get<float>(before), push, info.min.x, info.max.x);
        case FieldType::angle: return static_cast<float>(std::get<float>(before) + push);
        case FieldType::quaternion: {
            const Quat q = std::get<Quat>(before);
            return Quat{nudged(q.x, push / 4, -2, 2), nudged(q.y, aside / 4, -2, 2), q.z, q.w};
        }
        case FieldType::vector3: {
            const Vec3 v = std::get<Vec3>(before);
            const double stride = stepping_speed_max / model_->config.tick_rate;
            return Vec3{nudged(v.x, push * stride, info.min.x, info.max.x),
                        nudged(v.y, aside * stride, info.min.y, info.max.y),
                        nudged(v.z, push * aside * stride, info.min.z, info.max.z)};
        }
        default: {
            const std::int64_t count = std::get<std::int64_t>(before);
            if (push > 0) return count == info.int_max ? info.int_min : count + 1;
            return count;
        }
    }
}

const ClassInfo& player_info(const Model& model) {
    return model.schema.info(player_class_in(model, model.schema));
}

std::vector<const FieldRule*> predicted_rules(const Model& model) {
    std::vector<const FieldRule*> rules;
    for (const FieldRule& rule : model.rules_of(player_class_in(model, model.schema))) {
        if (rule.info->options.predicted) rules.push_back(&rule);
    }
    return rules;
}

StoredValues initial_input(const Model& model) {
    const FieldInfo& input = player_info(model).input;
    return quantise(input, initial_content(input).parts);
}

std::map<FieldIndex, StoredValue> run_step(const Model& model, const Schema& schema, Step& step) {
    const Move move(model, step.tick, store_all(step.inputs));
    const ClassId class_id = player_class_in(model, schema);
    std::map<FieldIndex, StoredValue> written;
    for (const FieldRule* rule : predicted_rules(model)) {
        if (move.is_rest() || rule->index >= schema.info(class_id).fields.size()) break;
        const FieldId field{class_id, rule->index};
        const StoredValue value = move.after(*rule, store(step.get_value(field).value()));
        if (step.set_value(field, view(value))) written[rule->index] = value;
    }
    return written;
}

}  // namespace ambit::simulation
