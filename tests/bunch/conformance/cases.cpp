#include "cases.hpp"

#include <algorithm>
#include <map>

#include "ambit/bunch_session.hpp"
#include "schema/layout_hash.hpp"
#include "spelling.hpp"

namespace ambit::conformance {
namespace {

using bunch::Buffer;
using bunch::Bunch;
using bunch::WireSchema;

/// The codec refused the operation, which is what a case with "reject" asks for.
struct Rejection : std::runtime_error {
    explicit Rejection(const Error& error) : std::runtime_error(error.message) {}
};

void require(bunch::Verdict verdict) {
    if (!verdict) throw Rejection(verdict.error());
}

void require_own_output(bunch::Verdict verdict) {
    if (!verdict) throw std::runtime_error("its bytes do not decode: " + verdict.error().message);
}

WireSchema require_schema(const Json& input) {
    const Result<WireSchema> schema = schema_from(input.at("schema"));
    if (!schema) throw Rejection(schema.error());
    return *schema;
}

template <class Enum>
Enum numbered(const Json& name, int first, std::initializer_list<const char*> names) {
    const auto found = std::ranges::find(names, name.get<std::string>());
    if (found == names.end()) throw std::invalid_argument(name.dump() + " is not a known name");
    return static_cast<Enum>(first + (found - names.begin()));
}

schema::BaseShape shape_from(const Json& bounds) {
    const auto u32_at = [&](const char* key) {
        return integer_from<std::uint32_t>(bounds.at(key));
    };
    switch (numbered<Bounds::Kind>(
        bounds.at("kind"), 0, {"None", "IntRange", "ScalarRange", "MaxLen", "MaxCardinality"})) {
        case Bounds::Kind::none: break;
        case Bounds::Kind::int_range:
            return schema::int_range_shape(integer_from<std::int64_t>(bounds.at("min")),
                                           integer_from<std::int64_t>(bounds.at("max")));
        case Bounds::Kind::scalar_range:
            return schema::scalar_range_shape(float_from(bounds.at("min")),
                                              float_from(bounds.at("max")),
                                              u32_at("values_per_unit"));
        case Bounds::Kind::max_length: return schema::max_length_shape(u32_at("max_len"));
        case Bounds::Kind::max_items: return schema::max_cardinality_shape(u32_at("max_items"));
    }
    return schema::no_bounds;
}

Json layout_hash(const Json& input) {
    const auto& fields = input.at("fields").get_ref<const Json::array_t&>();
    if (fields.size() > bunch::wire_fields_max) require(bunch::Fault::over_cap);
    std::vector<schema::FieldTuple> tuples;
    std::vector<std::string> name_keys, base_shapes, bounds_shapes;
    for (const Json& field : fields) {
        const std::string name = field.at("name");
        const schema::BaseShape shape = shape_from(field.at("bounds"));
        tuples.push_back(
            {static_cast<std::uint16_t>(tuples.size()),
             numbered<schema::TypeTag>(field.at("type"), 1,
                                       {"Bool", "Int", "Uint", "Scalar", "Vector3", "Quat", "Bytes",
                                        "Enum", "Collection"}),
             integer_from<std::uint16_t>(field.at("codec_id")),
             numbered<Condition>(field.at("cond"), 0,
                                 {"None", "OwnerOnly", "SkipOwner", "InitialOnly", "SimulatedOnly",
                                  "AutonomousOnly", "Custom", "Never"}),
             numbered<Authority>(field.at("authority"), 0, {"ServerOnly", "ClientOwned"}),
             schema::bounds_shape(shape, name)});
        name_keys.push_back(std::to_string(schema::name_key(name)));
        base_shapes.push_back(std::to_string(shape));
        bounds_shapes.push_back(std::to_string(tuples.back().bounds_shape));
    }
    const auto version = integer_from<std::uint32_t>(input.at("layout_version"));
    return {{"hash", hex(schema::layout_hash(version, tuples))},
            {"name_keys", name_keys},
            {"base_shapes", base_shapes},
            {"bounds_shapes", bounds_shapes}};
}

Json bunch_encode(const Json& input) {
    Bunch bunch = bunch_from(input.at("bunch"));
    const WireSchema schema = require_schema(input);
    Buffer body;
    require(encode(schema, bunch, body));
    require_own_output(decode(schema, body, bunch));
    return {{"hex", hex(body)}, {"decoded", spell_bunch(bunch)}};
}

Json bunch_decode(const Json& input) {
    const Buffer body = bytes_from(input.at("hex"));
    Bunch bunch;
    require(decode(require_schema(input), body, bunch));
    return {{"decoded", spell_bunch(bunch)}};
}

Json coalesced_encode(const Json& input) {
    std::vector<Bunch> bunches = list_from(input.at("bunches"), bunch_from);
    const WireSchema schema = require_schema(input);
    Buffer body;
    require(encode_coalesced(schema, bunches, body));
    require_own_output(decode_coalesced(schema, body, bunches));
    return {{"hex", hex(body)}, {"decoded", spell_list(bunches, spell_bunch)}};
}

Json coalesced_decode(const Json& input) {
    const Buffer body = bytes_from(input.at("hex"));
    std::vector<Bunch> bunches;
    require(decode_coalesced(require_schema(input), body, bunches));
    return {{"decoded", spell_list(bunches, spell_bunch)}};
}

Json ack_encode(const Json& input) {
    Buffer body;
    require(bunch::encode_acks(list_from(input.at("entries"), ack_from), body));
    return {{"hex", hex(body)}};
}

Json ack_decode(const Json& input) {
    std::vector<bunch::Ack> acks;
    require(decode_acks(bytes_from(input.at("hex")), acks));
    return {{"entries", spell_list(acks, spell_ack)}};
}

Json table_encode(const Json& input) {
    Buffer body;
    require(bunch::encode_table(list_from(input.at("entries"), table_entry_from), body));
    return {{"hex", hex(body)}};
}

Json table_decode(const Json& input) {
    std::vector<bunch::TableEntry> table;
    require(decode_table(bytes_from(input.at("hex")), table));
    return {{"entries", spell_list(table, spell_table_entry)}};
}

Json ack_window(const Json& input) {
    bunch::AckWindow window;
    for (const auto token : list_from(input.at("ids"), integer_from<bunch::Token>)) {
        window.record(token);
    }
    std::vector<std::string> acked;
    for (bunch::Token age = 0; age < window.latest && age <= 32; ++age) {
        const bunch::Token token = window.latest - age;
        if (window.contains(token)) acked.push_back(std::to_string(token));
    }
    return {
        {"latest", std::to_string(window.latest)}, {"history", window.history}, {"acked", acked}};
}

Json receiver(const Json& input) {
    constexpr std::array names{"applied", "stale", "needs_full", "malformed"};
    const std::vector<Buffer> bodies = list_from(input.at("bodies"), bytes_from);
    bunch::Receiver session(require_schema(input));
    const Json outcomes = spell_list(bodies, [&](Bytes body) {
        return names[static_cast<std::size_t>(session.apply(body).outcome)];
    });
    Buffer acks;
    require(session.ack_body(acks));
    return {{"outcomes", outcomes}, {"ack_hex", hex(acks)}};
}

Json envelope_encode(const Json& input) {
    const Buffer body = bytes_from(input.at("body"));
    const bunch::Envelope envelope{integer_from<std::uint16_t>(input.at("kind")), body};
    Buffer frame, datagram;
    require(encode_frame(envelope, frame));
    encode_datagram(envelope, datagram);
    return {{"stream_hex", hex(frame)}, {"datagram_hex", hex(datagram)}};
}

Json stream_decode(const Json& input) {
    const Buffer bytes = bytes_from(input.at("hex"));
    Bytes stream = bytes;
    Json envelopes = Json::array();
    for (std::optional<bunch::Envelope> frame; require(take_frame(stream, frame)), frame;) {
        envelopes.push_back(spell_envelope(*frame));
    }
    return {{"envelopes", envelopes}, {"unconsumed", stream.size()}};
}

Json datagram_decode(const Json& input) {
    const Buffer bytes = bytes_from(input.at("hex"));
    bunch::Envelope envelope;
    require(decode_datagram(bytes, envelope));
    return spell_envelope(envelope);
}

Json run_operation(const std::string& name, const Json& input) {
    static const std::map<std::string, Json (*)(const Json&)> operations{
        {"layout_hash", layout_hash},
        {"bunch_encode", bunch_encode},
        {"bunch_decode", bunch_decode},
        {"coalesced_encode", coalesced_encode},
        {"coalesced_decode", coalesced_decode},
        {"ack_encode", ack_encode},
        {"ack_decode", ack_decode},
        {"table_encode", table_encode},
        {"table_decode", table_decode},
        {"ack_window", ack_window},
        {"receiver", receiver},
        {"envelope_encode", envelope_encode},
        {"stream_decode", stream_decode},
        {"datagram_decode", datagram_decode}};
    const auto found = operations.find(name);
    if (found == operations.end()) throw std::invalid_argument("there is no op " + name);
    return found->second(input);
}

/// Throws at the first difference. Floats are compared once narrowed, with no tolerance.
void compare(const Json& actual, const Json& expected, const std::string& path) {
    const bool alike = actual.type() == expected.type() && actual.size() == expected.size();
    if (alike && actual.is_structured()) {
        std::size_t place = 0;
        for (const auto& part : actual.items()) {
            compare(part.value(),
                    actual.is_array() ? expected.at(place++) : expected.at(part.key()),
                    path + "/" + part.key());
        }
        return;
    }
    if (actual.is_number_float() ? actual.get<float>() == float_from(expected) : actual == expected)
        return;
    constexpr std::size_t shown_max = 200;
    throw std::runtime_error(path + " is " + actual.dump().substr(0, shown_max) + ", not " +
                             expected.dump().substr(0, shown_max));
}

/// Throws if the case fails.
void run_case(const Json& vector) {
    const bool rejects = vector.contains("reject");
    if (rejects == vector.contains("expect")) {
        throw std::invalid_argument("a case needs either expect or reject");
    }
    Json actual;
    try {
        actual = run_operation(vector.at("op"), vector.at("input"));
    } catch (const Rejection&) {
        if (rejects) return;
        throw;
    }
    if (rejects) throw std::runtime_error("it was accepted");
    compare(actual, vector.at("expect"), "expect");
}

Json::array_t read_cases(std::istream& file) {
    if (!file) throw std::invalid_argument("it cannot be read");
    const Json json = Json::parse(file);
    if (json.at("format") != "bunch-vectors/1") {
        throw std::invalid_argument("its format is not bunch-vectors/1");
    }
    if (json.at("cases").empty()) throw std::invalid_argument("it has no cases");
    return json.at("cases");
}

}  // namespace

bool run_cases(std::istream& file, std::ostream& report) {
    std::size_t passed = 0, failed = 0;
    const auto attempt = [&](const std::string& name, const auto& work) {
        try {
            work();
        } catch (const std::exception& error) {
            report << "FAIL " << name << ": " << error.what() << '\n';
            ++failed;
        }
    };
    Json::array_t cases;
    attempt("the file", [&] { cases = read_cases(file); });
    for (const Json& vector : cases) {
        const bool named = vector.contains("id") && vector.at("id").is_string();
        attempt(named ? vector.at("id").get<std::string>()
                      : "case " + std::to_string(passed + failed + 1),
                [&] {
                    run_case(vector);
                    ++passed;
                });
    }
    report << passed << " passed, " << failed << " failed\n";
    return failed == 0;
}

}  // namespace ambit::conformance
