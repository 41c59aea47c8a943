// The class `Ambit`. Its static methods and constants are those of the C interface, without their
// prefix. A call that has no result gives its status, and any other gives an empty one if it fails.
#include <deque>

#include "arguments.hpp"
#include "transforms.hpp"

namespace ambit::godot {
namespace {

constexpr std::string_view class_name = "Ambit";
/// In place of the type of a result.
constexpr Type gives_status = GDEXTENSION_VARIANT_TYPE_VARIANT_MAX;

thread_local Failure last_failure;
thread_local bool is_quiet = false;

struct Method {
    const char* name;
    Type result;
    Parameter parameters[8];
    Variant (*run)(Arguments& given);

    std::uint32_t parameter_count() const {
        return std::ranges::count_if(parameters, [](Parameter one) { return one.name != nullptr; });
    }
};

constexpr Method methods[] = {
#include "abi_calls.inc"
    {"client_transform_buffer",
     GDEXTENSION_VARIANT_TYPE_DICTIONARY,
     {{"client", type_of<int>()}, {"class_id", type_of<int>()}},
     client_transform_buffer},
    {"last_status", type_of<int>(), {}, [](Arguments&) { return to_godot(last_failure.status); }},
    {"last_error",
     type_of<ambit_text>(),
     {},
     [](Arguments&) { return string_of(last_failure.message); }},
    // Stops failures from being printed, or lets them be again. It gives the old setting.
    {"set_quiet",
     type_of<bool>(),
     {{"quiet", type_of<bool>()}},
     [](Arguments& given) { return to_godot(std::exchange(is_quiet, given.next<bool>())); }},
    // For the add-on's scripts, so that their failures are like any other.
    {"fail",
     gives_status,
     {{"status", type_of<int>()}, {"message", type_of<ambit_text>()}},
     [](Arguments& given) -> Variant {
         const auto status = given.next<ambit_status>();
         const auto message = given.next<ambit_text>();
         throw Failure{status, {message.data, message.size}};
     }},
};

constexpr std::pair<const char*, std::int64_t> constants[] = {
#include "abi_constants.inc"
};

void print_error(const std::string& message, const char* function) {
    ENGINE(PrintError, print_error)(("Ambit: " + message).c_str(), function, __FILE__, __LINE__, 0);
}

void call(void* user, GDExtensionClassInstancePtr /*instance*/,
          const GDExtensionConstVariantPtr* given, GDExtensionInt count,
          GDExtensionVariantPtr result, GDExtensionCallError* error) {
    const Method& method = *static_cast<const Method*>(user);
    if (const auto expected = static_cast<std::int32_t>(method.parameter_count());
        count != expected) {
        *error = {count < expected ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                   : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS,
                  0, expected};
        return;
    }
    Variant& returned = *static_cast<Variant*>(result);
    try {
        Arguments arguments(given, method.parameters);
        returned = method.run(arguments);
    } catch (const Failure& failure) {
        last_failure = failure;
        if (!is_quiet)
            print_error(ambit_status_name(failure.status) + (": " + failure.message), method.name);
        returned = method.result == gives_status ? to_godot(failure.status)
                                                 : Variant::empty(method.result);
    }
}

void register_method(GDExtensionClassLibraryPtr library, const Name& owner, const Method& method) {
    constexpr std::uint32_t null_is_any_type = 1U << 17U;
    std::deque<Name> names;
    Name no_class("");
    String no_hint("");
    const auto describe = [&](const char* name, Type type) {
        return GDExtensionPropertyInfo{
            type,      &names.emplace_back(name),
            &no_class, 0,
            &no_hint,  type == GDEXTENSION_VARIANT_TYPE_NIL ? null_is_any_type : 0};
    };
    auto result = describe("", method.result == gives_status ? type_of<int>() : method.result);
    std::vector<GDExtensionPropertyInfo> parameters;
    for (const auto& [name, type] : std::span(method.parameters, method.parameter_count()))
        parameters.push_back(describe(name, type));
    std::vector<GDExtensionClassMethodArgumentMetadata> metadata(parameters.size());

    GDExtensionClassMethodInfo info{};
    info.name = &names.emplace_back(method.name);
    info.method_userdata = const_cast<Method*>(&method);
    info.call_func = call;
    // The engine passes Variants to a variadic method, so one way of calling serves all.
    info.method_flags = GDEXTENSION_METHOD_FLAG_STATIC | GDEXTENSION_METHOD_FLAG_VARARG;
    info.has_return_value = 1;
    info.return_value_info = &result;
    info.argument_count = method.parameter_count();
    info.arguments_info = parameters.data();
    info.arguments_metadata = metadata.data();
    ENGINE(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)
    (library, &owner, &info);
}

void initialize(void* library, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    const Name name(class_name), parent("Object"), no_enum("");
    GDExtensionClassCreationInfo4 info{};
    info.is_abstract = 1;
    info.is_exposed = 1;
    ENGINE(ClassdbRegisterExtensionClass4, classdb_register_extension_class4)
    (library, &name, &parent, &info);
    for (const Method& method : methods) register_method(library, name, method);
    for (const auto& [spelling, value] : constants) {
        const Name constant(spelling);
        ENGINE(ClassdbRegisterExtensionClassIntegerConstant,
               classdb_register_extension_class_integer_constant)
        (library, &name, &no_enum, &constant, value, 0);
    }
}

void deinitialize(void* library, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    const Name name(class_name);
    ENGINE(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)(library, &name);
}

}  // namespace

AMBIT_API GDExtensionBool ambit_godot_init(GDExtensionInterfaceGetProcAddress find,
                                           GDExtensionClassLibraryPtr library,
                                           GDExtensionInitialization* initialization) {
    find_function = find;
    if (ambit_abi_version() != AMBIT_ABI_VERSION) {
        print_error("the add-on was built for another version of libambit", "ambit_godot_init");
        return 0;
    }
    *initialization = {GDEXTENSION_INITIALIZATION_SCENE, library, initialize, deinitialize};
    return 1;
}

}  // namespace ambit::godot
