// The server's half of the C interface, for sdk/node/src/server/native.ts. Each call has its C name
// without the prefix. Those written out here take a C callback or memory that a script owns.
#include <uv.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "marshal.hpp"

namespace ambit::node {
namespace {

// ---- Memory that scripts own ----

// writes.ts lays these out, and stepped.ts makes room for an output.
static_assert(sizeof(ambit_write) == 40 && offsetof(ambit_write, field) == 8 &&
              offsetof(ambit_write, value.kind) == 16 && offsetof(ambit_write, value.as) == 24);
static_assert(sizeof(ambit_output) == 32);

ambit_status server_write(ambit_server* server, void* writes, std::size_t count) {
    return ambit_server_write(server, static_cast<const ambit_write*>(writes), count, nullptr);
}

ambit_status server_read_column(ambit_server* server, ambit_ids entities, ambit_field field,
                                ambit_column column) {
    return ambit_server_read_column(server, entities, field, column, nullptr);
}

/// The output stays as C gave it until `read_output` is asked for it.
ambit_status server_tick(ambit_server* server, std::int64_t now, void* output) {
    return ambit_server_tick(server, now, static_cast<ambit_output*>(output));
}

ambit_status read_output(void* kept, ambit_output* output) {
    *output = *static_cast<const ambit_output*>(kept);
    return AMBIT_OK;
}

/// Without the array that `server_items` would make.
ambit_status server_item_count(ambit_server* server, ambit_entity entity, ambit_field field,
                               std::size_t* count) {
    ambit_ids items{};
    const ambit_status status = ambit_server_items(server, entity, field, &items);
    *count = items.size;
    return status;
}

// ---- Steps. Making objects here would cost many times what a step does, so values cross as four
// numbers each, which step-calls.ts reads. ----

using Numbers = std::array<double, 4>;

Numbers numbers_of(const ambit_value& value) {
    const auto& [kind, as] = value;
    switch (kind) {
        case AMBIT_BOOLEAN: return {static_cast<double>(as.boolean)};
        case AMBIT_INTEGER: return {static_cast<double>(as.integer)};
        case AMBIT_REAL: return {as.real};
        case AMBIT_VEC3: return {as.vec3.x, as.vec3.y, as.vec3.z};
        case AMBIT_QUAT: return {as.quat.x, as.quat.y, as.quat.z, as.quat.w};
        default: return {};
    }
}

ambit_status server_next_step(ambit_server* server, void* numbers) {
    ambit_step step;
    if (const ambit_status status = ambit_server_next_step(server, &step)) return status;
    const std::array<double, 5> head{
        static_cast<double>(step.player), static_cast<double>(step.tick),
        static_cast<double>(step.view_time), step.seconds, static_cast<double>(step.missing)};
    double* next = std::ranges::copy(head, static_cast<double*>(numbers)).out;
    for (const ambit_value& input : std::span(step.inputs.data, step.inputs.size))
        next = std::ranges::copy(numbers_of(input), next).out;
    return AMBIT_OK;
}

ambit_status server_step_read(ambit_server* server, ambit_field field, void* numbers) {
    ambit_value value;
    if (const ambit_status status = ambit_server_step_get(server, field, &value)) return status;
    std::ranges::copy(numbers_of(value), static_cast<double*>(numbers));
    return AMBIT_OK;
}

ambit_status server_seen_read(ambit_server* server, ambit_entity player, std::int64_t time,
                              ambit_entity entity, ambit_field field, void* numbers) {
    ambit_value value;
    if (const ambit_status status = ambit_server_seen(server, player, time, entity, field, &value))
        return status;
    std::ranges::copy(numbers_of(value), static_cast<double*>(numbers));
    return AMBIT_OK;
}

ambit_status server_step_write(ambit_server* server, ambit_field field, ambit_kind kind,
                               void* numbers) {
    const auto* given = static_cast<const double*>(numbers);
    const auto part = [&](int place) { return static_cast<float>(given[place]); };
    ambit_value value{kind, {}};
    switch (kind) {
        case AMBIT_BOOLEAN: value.as.boolean = *given != 0; break;
        case AMBIT_INTEGER: value.as.integer = static_cast<std::int64_t>(*given); break;
        case AMBIT_VEC3: value.as.vec3 = {part(0), part(1), part(2)}; break;
        case AMBIT_QUAT: value.as.quat = {part(0), part(1), part(2), part(3)}; break;
        default: value.as.real = *given;
    }
    return ambit_server_step_set(server, field, &value);
}

// ---- Events. They too cross as numbers, which native-events.ts reads. ----

/// `server_take_events(server, kinds)` gives nothing, or an `ArrayBuffer` of the number of events,
/// a row of numbers for each, and then all their text and bytes. A row has where each of those
/// ends.
Napi::Value take_events(const Napi::CallbackInfo& info) {
    Arguments arguments;
    ambit_server* server = nullptr;
    std::uint64_t kinds = 0;
    arguments.read(info[0], server);
    arguments.read(info[1], kinds);
    ambit_server_events taken{};
    if (const ambit_status status = ambit_server_take_events(server, kinds, &taken))
        fail(info.Env(), status, ambit_error());
    if (taken.size == 0) return info.Env().Undefined();

    std::vector<double> numbers{static_cast<double>(taken.size)};
    std::string bytes;
    const auto add_numbers = [&](auto... given) {
        (numbers.push_back(static_cast<double>(given)), ...);
    };
    const auto end_of = [&](auto list) {
        return bytes.append(list.data, list.data + list.size).size();
    };
    for (const ambit_server_event& it : std::span(taken.data, taken.size)) {
        add_numbers(it.kind, it.class_id, it.player, it.entity, it.old_owner, it.match,
                    it.connection, it.colshape, it.call, it.dimension, it.old_dimension, it.seat,
                    it.old_seat, it.meta, it.reason.status);
        for (const ambit_text text : {it.reason.message, it.name}) add_numbers(end_of(text));
        for (const ambit_bytes data : {it.args, it.value, it.old_value}) add_numbers(end_of(data));
    }
    const auto head = std::as_bytes(std::span(numbers));
    auto buffer = Napi::ArrayBuffer::New(info.Env(), head.size() + bytes.size());
    std::ranges::copy(std::as_bytes(std::span(bytes)),
                      std::ranges::copy(head, static_cast<std::byte*>(buffer.Data())).out);
    return buffer;
}

// ---- Settings ----

ambit_status settings_listen(const ambit_settings* settings, ambit_server** server) {
    ambit_settings_info info;
    if (const ambit_status status = ambit_settings_get_info(settings, &info)) return status;
    return ambit_server_listen(info.schema, &info.server, &info.listen, server);
}

// ---- Saving. The key of a reference is the entity's id, which scripts swap for their own. ----

ambit_bytes id_as_key(void* /*user*/, ambit_entity entity) {
    const ambit_value id{AMBIT_INTEGER, {.integer = static_cast<std::int64_t>(entity)}};
    ambit_bytes key{};
    ambit_data_pack({&id, 1}, &key);
    return key;
}

ambit_entity key_as_id(void* /*user*/, ambit_bytes key) {
    ambit_values tokens{};
    if (ambit_data_unpack(key, &tokens) != AMBIT_OK || tokens.data->kind != AMBIT_INTEGER) return 0;
    return static_cast<ambit_entity>(tokens.data->as.integer);
}

ambit_status server_export_entity(ambit_server* server, ambit_entity entity, ambit_bytes* data) {
    const ambit_saving_options options{nullptr, id_as_key, nullptr, false};
    return ambit_server_export_entity(server, entity, &options, data);
}

ambit_status server_import_entity(ambit_server* server, ambit_entity entity, ambit_bytes data,
                                  bool skip_unknown_fields) {
    const ambit_saving_options options{nullptr, nullptr, key_as_id, skip_unknown_fields};
    return ambit_server_import_entity(server, entity, data, &options);
}

// ---- Hooks ----

/// The `user` of a hook. It holds the function weakly, so its caller must keep both.
Napi::Value make_hook(const Napi::CallbackInfo& info) {
    return Napi::External<Napi::FunctionReference>::New(
        info.Env(), new Napi::FunctionReference(Napi::Weak(info[0].As<Napi::Function>())),
        [](Napi::Env /*env*/, Napi::FunctionReference* function) { delete function; });
}

/// Whether the hook gave true. Its exception must not cross the C interface.
template <class... Values>
bool run_hook(void* user, Values... values) {
    const auto& function = *static_cast<Napi::FunctionReference*>(user);
    const Napi::HandleScope scope(function.Env());
    try {
        return function({to_script(function.Env(), values)...}).ToBoolean();
    } catch (const Napi::Error&) {
        return false;
    }
}

ambit_status server_set_veto_hook(ambit_server* server, void* hook, bool enabled) {
    const ambit_veto_hook ask = run_hook;
    return ambit_server_set_veto_hook(server, enabled ? ask : nullptr, hook);
}

/// One hook hears of players and of other entities.
ambit_status server_set_leave_hook(ambit_server* server, void* hook) {
    const auto tell = [](void* user, ambit_entity entity) { run_hook(user, entity); };
    if (const ambit_status status = ambit_server_set_leave_hook(server, tell, hook)) return status;
    return ambit_server_set_removal_hook(server, tell, hook);
}

// ---- The event loop ----

/// `new Watcher(descriptor, callback)`. After `arm`, it calls back once when the descriptor is
/// readable. It must be closed before the descriptor is.
class Watcher : public Napi::ObjectWrap<Watcher> {
public:
    static Napi::Function define(Napi::Env env) {
        return DefineClass(
            env, "Watcher",
            {InstanceMethod<&Watcher::arm>("arm"), InstanceMethod<&Watcher::close>("close")});
    }

    explicit Watcher(const Napi::CallbackInfo& info)
        : ObjectWrap(info),
          callback_(Napi::Persistent(info[1].As<Napi::Function>())),
          context_(info.Env(), "ambit") {
        uv_loop_t* loop = nullptr;
        napi_get_uv_event_loop(info.Env(), &loop);
        auto poll = std::make_unique<uv_poll_t>();
        if (const int error = uv_poll_init(loop, poll.get(), info[0].As<Napi::Number>()))
            fail(info.Env(), AMBIT_NETWORK, uv_strerror(error));
        poll->data = this;
        poll_.reset(poll.release());
    }

private:
    struct Closer {
        void operator()(uv_poll_t* poll) const {
            uv_close(reinterpret_cast<uv_handle_t*>(poll),
                     [](uv_handle_t* closed) { delete reinterpret_cast<uv_poll_t*>(closed); });
        }
    };

    static void wake(uv_poll_t* poll, int /*status*/, int /*events*/) {
        uv_poll_stop(poll);
        Watcher& self = *static_cast<Watcher*>(poll->data);
        const Napi::HandleScope scope(self.Env());
        try {
            self.callback_.MakeCallback(self.Value(), {}, self.context_);
        } catch (const Napi::Error& error) {
            napi_fatal_exception(self.Env(), error.Value());
        }
    }

    void arm(const Napi::CallbackInfo& /*info*/) {
        if (poll_) uv_poll_start(poll_.get(), UV_READABLE, wake);
    }

    void close(const Napi::CallbackInfo& /*info*/) {
        poll_.reset();
        callback_.Unref();
    }

    Napi::FunctionReference callback_;
    Napi::AsyncContext context_;
    std::unique_ptr<uv_poll_t, Closer> poll_;
};

// ---- The module ----

struct Call {
    const char* name;
    Napi::Value (*function)(const Napi::CallbackInfo&);
};

template <auto Function>
Napi::Value forward(const Napi::CallbackInfo& info) {
    return call(Function, info);
}

Napi::Value default_config(const Napi::CallbackInfo& info) {
    return to_script(info.Env(), ambit_server_config_default());
}

Napi::Value set_error_factory(const Napi::CallbackInfo& info) {
    info.Env().GetInstanceData<Napi::FunctionReference>()->Reset(info[0].As<Napi::Function>(), 1);
    return info.Env().Undefined();
}

// clang-format off
#define AMBIT_CALL(name) Call{#name, forward<ambit_##name>}
#define AMBIT_OWN_CALL(name) Call{#name, forward<name>}

constexpr std::array calls{
    Call{"default_config", default_config}, Call{"make_hook", make_hook},
    Call{"set_error_factory", set_error_factory}, Call{"server_take_events", take_events},
    AMBIT_OWN_CALL(server_write), AMBIT_OWN_CALL(server_read_column), AMBIT_OWN_CALL(server_tick),
    AMBIT_OWN_CALL(read_output), AMBIT_OWN_CALL(settings_listen),
    AMBIT_OWN_CALL(server_export_entity), AMBIT_OWN_CALL(server_import_entity),
    AMBIT_OWN_CALL(server_set_veto_hook), AMBIT_OWN_CALL(server_set_leave_hook),
    AMBIT_OWN_CALL(server_next_step), AMBIT_OWN_CALL(server_step_read),
    AMBIT_OWN_CALL(server_step_write), AMBIT_OWN_CALL(server_item_count),

    AMBIT_CALL(schema_load), AMBIT_CALL(schema_destroy), AMBIT_CALL(schema_classes),
    AMBIT_CALL(schema_descriptor),
    AMBIT_CALL(settings_load), AMBIT_CALL(settings_destroy), AMBIT_CALL(settings_get_info),
    AMBIT_CALL(server_create), AMBIT_CALL(server_destroy), AMBIT_CALL(server_get_config),
    AMBIT_CALL(server_reconfigure), AMBIT_CALL(server_spawn), AMBIT_CALL(server_destroy_entity),
    AMBIT_CALL(server_exists), AMBIT_CALL(server_entity), AMBIT_CALL(server_teleport),
    AMBIT_CALL(server_get), AMBIT_CALL(server_set), AMBIT_CALL(server_get_values),
    AMBIT_CALL(server_set_values), AMBIT_CALL(server_items), AMBIT_CALL(server_item),
    AMBIT_CALL(server_add_item), AMBIT_CALL(server_set_item), AMBIT_CALL(server_remove_item),
    AMBIT_CALL(server_set_autonomous), AMBIT_CALL(server_set_visible),
    AMBIT_CALL(server_set_visible_to), AMBIT_CALL(server_open_match),
    AMBIT_CALL(server_find_match), AMBIT_CALL(server_match_info), AMBIT_CALL(server_matches),
    AMBIT_CALL(server_destroy_match), AMBIT_CALL(server_join_match),
    AMBIT_CALL(server_match_entities), AMBIT_CALL(server_set_dimension),
    AMBIT_CALL(server_set_streaming_distance), AMBIT_CALL(server_set_always_relevant),
    AMBIT_CALL(server_set_streamed), AMBIT_CALL(server_set_viewpoints),
    AMBIT_CALL(server_is_streamed), AMBIT_CALL(server_streamed_entities),
    AMBIT_CALL(server_set_net_owner), AMBIT_CALL(server_reset_net_owner),
    AMBIT_CALL(server_set_net_ownership_disabled), AMBIT_CALL(server_set_into_vehicle),
    AMBIT_CALL(server_attach), AMBIT_CALL(server_detach), AMBIT_CALL(server_children),
    AMBIT_CALL(server_create_group), AMBIT_CALL(server_create_virtual_entity),
    AMBIT_CALL(server_destroy_group), AMBIT_CALL(server_group), AMBIT_CALL(server_virtual_entity),
    AMBIT_CALL(server_entities_in_range), AMBIT_CALL(server_closest_entities),
    AMBIT_CALL(server_entities_in_dimension), AMBIT_CALL(server_create_colshape),
    AMBIT_CALL(server_destroy_colshape), AMBIT_CALL(server_is_point_in),
    AMBIT_CALL(server_is_entity_in), AMBIT_CALL(server_accept),
    AMBIT_CALL(server_decline), AMBIT_CALL(server_kick), AMBIT_CALL(server_set_budget),
    AMBIT_CALL(server_traffic), AMBIT_CALL(server_last_tick), AMBIT_CALL(server_meta),
    AMBIT_CALL(server_meta_keys), AMBIT_CALL(server_set_meta), AMBIT_CALL(server_set_meta_map),
    AMBIT_CALL(server_delete_meta), AMBIT_CALL(server_emit), AMBIT_CALL(server_emit_to),
    AMBIT_CALL(server_emit_all), AMBIT_CALL(server_emit_streaming), AMBIT_CALL(server_call),
    AMBIT_CALL(server_answer), AMBIT_CALL(server_reject), AMBIT_CALL(server_connect),
    AMBIT_CALL(server_receive), AMBIT_CALL(server_set_link), AMBIT_CALL(server_disconnect),
    AMBIT_CALL(server_step_get), AMBIT_OWN_CALL(server_seen_read), AMBIT_CALL(server_seen_in_range),
    AMBIT_CALL(server_raycast), AMBIT_CALL(server_set_secret), AMBIT_CALL(server_is_away),
    AMBIT_CALL(server_emit_cluster), AMBIT_CALL(server_claims), AMBIT_CALL(server_request_claims),
    AMBIT_CALL(server_host_info), AMBIT_CALL(server_host_peer), AMBIT_CALL(server_host_poll),
    AMBIT_CALL(server_host_tick), AMBIT_CALL(server_host_wakeup),
    AMBIT_CALL(server_host_stop), AMBIT_CALL(server_host_publish),
    AMBIT_CALL(server_host_publish_file), AMBIT_CALL(server_host_unpublish),
};
// clang-format on

Napi::Object load(Napi::Env env, Napi::Object exports) {
    if (ambit_abi_version() != AMBIT_ABI_VERSION)
        throw Napi::Error::New(env, "ambit.node and libambit.so are of different versions");
    env.SetInstanceData(new Napi::FunctionReference());
    for (const auto& [name, function] : calls)
        exports.Set(name, Napi::Function::New(env, function, name));
    exports.Set("Watcher", Watcher::define(env));
    return exports;
}

}  // namespace
}  // namespace ambit::node

NAPI_MODULE_INIT() { return Napi::RegisterModule(env, exports, ambit::node::load); }
