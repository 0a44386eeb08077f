/* The few types, numbers and functions of Godot's extension interface that the add-on uses. All are in Godot 4.4.
 * tests/godot_interface.cpp compares them with the header that Godot prints. */
#ifndef WAVELOOM_GODOT_H
#define WAVELOOM_GODOT_H

#include <stdint.h>

/* Only Godot looks inside these. A Variant has this size if Godot is built with doubles, and is smaller if not. */
typedef struct { uint64_t opaque[5]; } Variant;
typedef struct { void *opaque; } String;
typedef struct { void *opaque; } StringName;

typedef const Variant *const *Arguments;

typedef enum {
    TYPE_NIL = 0,
    TYPE_INT = 2,
    TYPE_FLOAT = 3,
    TYPE_STRING = 4,
    TYPE_STRING_NAME = 21,
    TYPE_DICTIONARY = 27,
    TYPE_BYTES = 29,
    TYPE_INT32S = 30,
    TYPE_INT64S = 31
} Type;

enum { LEVEL_SCENE = 2 };
enum { METHOD_NORMAL = 1, METHOD_VARARG = 16, METHOD_STATIC = 32 };
enum { CALL_OK = 0, CALL_INVALID_ARGUMENT = 2, CALL_TOO_FEW_ARGUMENTS = 4 };
enum { USAGE_NIL_IS_VARIANT = 1 << 17 };

typedef struct {
    int32_t error, argument, expected;
} CallError;

typedef struct {
    int32_t minimum_initialization_level;
    void *userdata;
    void (*initialize)(void *userdata, int32_t level);
    void (*deinitialize)(void *userdata, int32_t level);
} Initialization;

typedef struct {
    uint8_t is_virtual, is_abstract, is_exposed, is_runtime;
    const void *unused[19]; /* an icon, and the callbacks that only a class with instances needs */
} ClassInfo;

typedef struct {
    Type type;
    StringName *name, *class_name;
    uint32_t hint;
    String *hint_string;
    uint32_t usage;
} PropertyInfo;

typedef struct {
    StringName *name;
    void *method_userdata;
    void (*call_func)(void *method_userdata, void *instance, Arguments arguments, int64_t count, Variant *result,
                      CallError *error);
    void (*ptrcall_func)(void); /* never called for a method with METHOD_VARARG */
    uint32_t method_flags;
    uint8_t has_return_value;
    PropertyInfo *return_value_info;
    int32_t return_value_metadata;
    uint32_t argument_count;
    PropertyInfo *arguments_info;
    int32_t *arguments_metadata;
    uint32_t default_argument_count;
    Variant **default_arguments;
} MethodInfo;

typedef void (*Function)(void);
typedef Function (*GetFunction)(const char *name);
typedef void (*Wrapper)(Variant *result, void *value);
typedef void *(*Unwrapper)(const Variant *variant);
typedef void (*Destructor)(void *value);

/* Each is a result, the name by which Godot knows the function, and its parameters. */
#define GODOT_FUNCTIONS(X)                                                                                             \
    X(void, classdb_register_extension_class4, (void *, const StringName *, const StringName *, const ClassInfo *))    \
    X(void, classdb_register_extension_class_method, (void *, const StringName *, const MethodInfo *))                 \
    X(void, classdb_unregister_extension_class, (void *, const StringName *))                                          \
    X(Wrapper, get_variant_from_type_constructor, (Type))                                                              \
    X(const uint8_t *, packed_byte_array_operator_index_const, (const void *, int64_t))                                \
    X(const int32_t *, packed_int32_array_operator_index_const, (const void *, int64_t))                               \
    X(const int64_t *, packed_int64_array_operator_index_const, (const void *, int64_t))                               \
    X(void, string_name_new_with_utf8_chars, (StringName *, const char *))                                             \
    X(void, string_new_with_utf8_chars, (String *, const char *))                                                      \
    X(void, variant_call, (const Variant *, const StringName *, Arguments, int64_t, Variant *, CallError *))           \
    X(void, variant_construct, (Type, Variant *, Arguments, int32_t, CallError *))                                     \
    X(void, variant_destroy, (Variant *))                                                                              \
    X(Destructor, variant_get_ptr_destructor, (Type))                                                                  \
    X(Unwrapper, variant_get_ptr_internal_getter, (Type))                                                              \
    X(Type, variant_get_type, (const Variant *))                                                                       \
    X(void, variant_new_copy, (Variant *, const Variant *))                                                            \
    X(void, variant_set_keyed, (Variant *, const Variant *, const Variant *, uint8_t *))

#endif
