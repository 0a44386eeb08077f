// It compiles only if the add-on's declarations agree with the header that `--dump-gdextension-interface` prints.
#include <cstddef>
#include <type_traits>

#include "gdextension_interface.h"
#include "godot.h"

#define SAME_NUMBER(ours, theirs) static_assert(int(ours) == int(GDEXTENSION_##theirs));
SAME_NUMBER(TYPE_NIL, VARIANT_TYPE_NIL)
SAME_NUMBER(TYPE_INT, VARIANT_TYPE_INT)
SAME_NUMBER(TYPE_FLOAT, VARIANT_TYPE_FLOAT)
SAME_NUMBER(TYPE_STRING, VARIANT_TYPE_STRING)
SAME_NUMBER(TYPE_STRING_NAME, VARIANT_TYPE_STRING_NAME)
SAME_NUMBER(TYPE_DICTIONARY, VARIANT_TYPE_DICTIONARY)
SAME_NUMBER(TYPE_BYTES, VARIANT_TYPE_PACKED_BYTE_ARRAY)
SAME_NUMBER(TYPE_INT32S, VARIANT_TYPE_PACKED_INT32_ARRAY)
SAME_NUMBER(TYPE_INT64S, VARIANT_TYPE_PACKED_INT64_ARRAY)
SAME_NUMBER(LEVEL_SCENE, INITIALIZATION_SCENE)
SAME_NUMBER(METHOD_NORMAL, METHOD_FLAG_NORMAL)
SAME_NUMBER(METHOD_VARARG, METHOD_FLAG_VARARG)
SAME_NUMBER(METHOD_STATIC, METHOD_FLAG_STATIC)
SAME_NUMBER(CALL_OK, CALL_OK)
SAME_NUMBER(CALL_INVALID_ARGUMENT, CALL_ERROR_INVALID_ARGUMENT)
SAME_NUMBER(CALL_TOO_FEW_ARGUMENTS, CALL_ERROR_TOO_FEW_ARGUMENTS)

// Whether two types are passed alike. Functions are compared part by part.
template <class A, class B> constexpr bool alike = sizeof(A) == sizeof(B) && std::is_pointer_v<A> == std::is_pointer_v<B>;
template <> constexpr bool alike<void, void> = true;
template <class R, class... P, class S, class... Q>
constexpr bool alike<R (*)(P...), S (*)(Q...)> = alike<R, S> && (alike<P, Q> && ...);

#define SAME_SIZE(ours, theirs) static_assert(sizeof(ours) == sizeof(GDExtension##theirs));
#define SAME_FIELD(ours, theirs, field)                                          \
    static_assert(offsetof(ours, field) == offsetof(GDExtension##theirs, field)); \
    static_assert(alike<decltype(ours::field), decltype(GDExtension##theirs::field)>);
SAME_SIZE(CallError, CallError)
SAME_FIELD(CallError, CallError, argument)
SAME_FIELD(CallError, CallError, expected)
SAME_SIZE(Initialization, Initialization)
SAME_FIELD(Initialization, Initialization, userdata)
SAME_FIELD(Initialization, Initialization, initialize)
SAME_FIELD(Initialization, Initialization, deinitialize)
SAME_SIZE(ClassInfo, ClassCreationInfo4)
SAME_FIELD(ClassInfo, ClassCreationInfo4, is_abstract)
SAME_FIELD(ClassInfo, ClassCreationInfo4, is_exposed)
SAME_SIZE(PropertyInfo, PropertyInfo)
SAME_FIELD(PropertyInfo, PropertyInfo, name)
SAME_FIELD(PropertyInfo, PropertyInfo, class_name)
SAME_FIELD(PropertyInfo, PropertyInfo, hint_string)
SAME_FIELD(PropertyInfo, PropertyInfo, usage)
SAME_SIZE(MethodInfo, ClassMethodInfo)
SAME_FIELD(MethodInfo, ClassMethodInfo, method_userdata)
SAME_FIELD(MethodInfo, ClassMethodInfo, call_func)
SAME_FIELD(MethodInfo, ClassMethodInfo, method_flags)
SAME_FIELD(MethodInfo, ClassMethodInfo, has_return_value)
SAME_FIELD(MethodInfo, ClassMethodInfo, return_value_info)

// The test writes this file, in which each function's name is a name for its type in Godot's header.
#include "function_types.h"
#define SAME_FUNCTION(result, name, parameters) static_assert(alike<result(*) parameters, name>);
GODOT_FUNCTIONS(SAME_FUNCTION)
