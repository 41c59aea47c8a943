#include "capi/columns.hpp"

#include <cmath>
#include <cstring>
#include <utility>

namespace ambit::capi {
namespace {

/// Rows need not be aligned.
template <class T>
T number_at(const std::byte* row, std::size_t place = 0) {
    T number;
    std::memcpy(&number, row + place * sizeof(T), sizeof(T));
    return number;
}

template <class T>
ambit_status put_number(std::byte* row, T number, std::size_t place = 0) {
    std::memcpy(row + place * sizeof(T), &number, sizeof(T));
    return AMBIT_OK;
}

std::size_t bytes_of(ambit_number_type type) {
    return type == AMBIT_F32 || type == AMBIT_I32 ? 4 : 8;
}

/// 0 for a field that is not made of numbers.
std::size_t numbers_in(FieldType type) {
    switch (type) {
        case FieldType::vector3: return 3;
        case FieldType::quaternion: return 4;
        case FieldType::bytes:
        case FieldType::string:
        case FieldType::record:
        case FieldType::collection: return 0;
        default: return 1;
    }
}

std::optional<std::int64_t> whole(double real) {
    if (std::trunc(real) != real || real < -0x1p63 || real >= 0x1p63) return std::nullopt;
    return static_cast<std::int64_t>(real);
}

[[gnu::cold]] ambit_status fail_to_fit() {
    return fail(Errc::out_of_range, "the field and the column cannot both hold this number");
}

}  // namespace

Result<Column> Column::of(const ambit_column& column, std::size_t rows, const Schema& schema,
                          FieldId field) {
    if (field.class_id.index >= schema.classes().size() ||
        field.index >= schema.info(field.class_id).fields.size())
        return Error{Errc::unknown_field, "the schema has no such field"};
    const FieldInfo& info = schema.info(field);
    const std::size_t numbers = numbers_in(info.type);
    if (numbers == 0) return Error{Errc::wrong_type, info.name + " is not made of numbers"};
    if (column.type > AMBIT_I64) return Error{Errc::bad_argument, "the column has no known type"};
    if (column.data == nullptr && rows != 0)
        return Error{Errc::bad_argument, "the column's data is null"};
    if (column.stride != 0 && column.stride < numbers * bytes_of(column.type))
        return Error{Errc::bad_argument, "the column's stride is less than a row of " + info.name};
    return Column(column, info.type, numbers);
}

Column::Column(const ambit_column& column, FieldType type, std::size_t numbers)
    : number_type_(column.type),
      field_type_(type),
      data_(static_cast<std::byte*>(column.data)),
      stride_(column.stride == 0 ? numbers * bytes_of(column.type) : column.stride) {}

float Column::real_at(const std::byte* row, std::size_t place) const {
    switch (number_type_) {
        case AMBIT_F32: return number_at<float>(row, place);
        case AMBIT_F64: return narrowed(number_at<double>(row, place));
        case AMBIT_I32: return static_cast<float>(number_at<std::int32_t>(row, place));
        default: return static_cast<float>(number_at<std::int64_t>(row, place));
    }
}

std::optional<std::int64_t> Column::integer_at(const std::byte* row) const {
    switch (number_type_) {
        case AMBIT_F32: return whole(number_at<float>(row));
        case AMBIT_F64: return whole(number_at<double>(row));
        case AMBIT_I32: return number_at<std::int32_t>(row);
        default: return number_at<std::int64_t>(row);
    }
}

ambit_status Column::load(std::size_t row, Value& value) const {
    const std::byte* at = data_ + row * stride_;
    switch (field_type_) {
        case FieldType::scalar:
        case FieldType::angle: value = real_at(at, 0); return AMBIT_OK;
        case FieldType::vector3:
            value = Vec3{real_at(at, 0), real_at(at, 1), real_at(at, 2)};
            return AMBIT_OK;
        case FieldType::quaternion:
            value = Quat{real_at(at, 0), real_at(at, 1), real_at(at, 2), real_at(at, 3)};
            return AMBIT_OK;
        default: break;
    }
    const std::optional<std::int64_t> integer = integer_at(at);
    if (!integer) return fail_to_fit();
    if (field_type_ == FieldType::reference)
        return from_c(static_cast<ambit_entity>(*integer), value.emplace<EntityId>());
    if (field_type_ == FieldType::boolean) {
        if (*integer != 0 && *integer != 1) return fail_to_fit();
        value = *integer == 1;
    } else {
        value = *integer;
    }
    return AMBIT_OK;
}

ambit_status Column::store_integer(std::byte* row, std::int64_t integer) const {
    const auto exactly = [&](auto real) {
        return whole(real) == integer ? put_number(row, real) : fail_to_fit();
    };
    switch (number_type_) {
        case AMBIT_F32: return exactly(static_cast<float>(integer));
        case AMBIT_F64: return exactly(static_cast<double>(integer));
        case AMBIT_I32:
            if (!std::in_range<std::int32_t>(integer)) return fail_to_fit();
            return put_number(row, static_cast<std::int32_t>(integer));
        default: return put_number(row, integer);
    }
}

ambit_status Column::store_reals(std::byte* row, std::initializer_list<float> reals) const {
    const bool takes_reals = number_type_ == AMBIT_F32 || number_type_ == AMBIT_F64;
    for (const float real : takes_reals ? std::initializer_list<float>() : reals) {
        const auto integer = whole(real);
        if (!integer || (number_type_ == AMBIT_I32 && !std::in_range<std::int32_t>(*integer)))
            return fail_to_fit();
    }
    std::size_t place = 0;
    for (const float real : reals) {
        switch (number_type_) {
            case AMBIT_F32: put_number(row, real, place++); break;
            case AMBIT_F64: put_number(row, double{real}, place++); break;
            case AMBIT_I32: put_number(row, static_cast<std::int32_t>(real), place++); break;
            default: put_number(row, static_cast<std::int64_t>(real), place++); break;
        }
    }
    return AMBIT_OK;
}

ambit_status Column::store(std::size_t row, const Value& value) const {
    std::byte* at = data_ + row * stride_;
    if (const auto* vector = std::get_if<Vec3>(&value))
        return store_reals(at, {vector->x, vector->y, vector->z});
    if (const auto* turn = std::get_if<Quat>(&value))
        return store_reals(at, {turn->x, turn->y, turn->z, turn->w});
    if (const auto* real = std::get_if<float>(&value)) return store_reals(at, {*real});
    if (const auto* flag = std::get_if<bool>(&value)) return store_integer(at, *flag ? 1 : 0);
    if (const auto* entity = std::get_if<EntityId>(&value))
        return store_integer(at, static_cast<std::int64_t>(entity->number()));
    return store_integer(at, std::get<std::int64_t>(value));
}

}  // namespace ambit::capi
