// The bulk calls, for a client or a server.
#pragma once

#include <optional>

#include "ambit/schema.hpp"
#include "capi/inputs.hpp"

namespace ambit::capi {

/// An `ambit_column` that suits its field.
class Column {
public:
    static Result<Column> of(const ambit_column& column, std::size_t rows, const Schema& schema,
                             FieldId field);

    /// These fail with `out_of_range` for a number that the other side cannot hold.
    ambit_status load(std::size_t row, Value& value) const;
    ambit_status store(std::size_t row, const Value& value) const;

private:
    Column(const ambit_column& column, FieldType type, std::size_t numbers);

    float real_at(const std::byte* row, std::size_t place) const;
    std::optional<std::int64_t> integer_at(const std::byte* row) const;
    ambit_status store_reals(std::byte* row, std::initializer_list<float> reals) const;
    ambit_status store_integer(std::byte* row, std::int64_t integer) const;

    ambit_number_type number_type_;
    FieldType field_type_;
    std::byte* data_;
    std::size_t stride_;
};

/// Runs `each(row)` for every row, and reports the first that failed.
template <class Each>
ambit_status for_each_row(std::size_t rows, ambit_status* results, Each each) {
    ambit_status first = AMBIT_OK;
    std::string message;
    for (std::size_t row = 0; row < rows; ++row) {
        const ambit_status status = each(row);
        if (results != nullptr) results[row] = status;
        if (status == AMBIT_OK || first != AMBIT_OK) continue;
        first = status;
        message = "row " + std::to_string(row) + ": " + ambit_error();
    }
    return first == AMBIT_OK ? AMBIT_OK : fail(static_cast<Errc>(first - 1), message);
}

/// Runs `each(entity, column, row)` for every entity.
template <class Each>
ambit_status for_each_cell(const Schema& schema, ambit_ids entities, FieldId field,
                           const ambit_column& given, ambit_status* results, Each each) {
    if (entities.data == nullptr && entities.size != 0) return fail_null("the list of entities");
    const auto column = Column::of(given, entities.size, schema, field);
    if (!column) return fail(column.error());
    return for_each_row(entities.size, results, [&](std::size_t row) {
        EntityId entity;
        const ambit_status status = from_c(entities.data[row], entity);
        return status == AMBIT_OK ? each(entity, *column, row) : status;
    });
}

/// `get(entity)` gives a `Result<Value>`.
template <class Get>
ambit_status read_column(const Schema& schema, ambit_ids entities, FieldId field,
                         const ambit_column& given, ambit_status* results, Get get) {
    return for_each_cell(schema, entities, field, given, results,
                         [&](EntityId entity, const Column& column, std::size_t row) {
                             const Result<Value> value = get(entity);
                             return value ? column.store(row, *value) : fail(value.error());
                         });
}

template <class Core>
ambit_status write_column(Core& core, ambit_ids entities, FieldId field, ambit_column given,
                          ambit_status* results) {
    return for_each_cell(core.schema(), entities, field, given, results,
                         [&](EntityId entity, const Column& column, std::size_t row) {
                             Value value;
                             if (const ambit_status status = column.load(row, value)) return status;
                             return report(core.set_value(entity, field, value));
                         });
}

template <class Core>
ambit_status write_each(Core& core, const ambit_write* writes, std::size_t count,
                        ambit_status* results) {
    if (writes == nullptr && count != 0) return fail_null("the list of writes");
    return for_each_row(count, results, [&](std::size_t row) {
        const ambit_write& write = writes[row];
        EntityId entity;
        FieldId field;
        Value value;
        const ambit_status status =
            from_c_each(write.entity, entity, write.field, field, &write.value, value);
        return status == AMBIT_OK ? report(core.set_value(entity, field, value)) : status;
    });
}

}  // namespace ambit::capi
