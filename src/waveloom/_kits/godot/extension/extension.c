/* Gives GDScript the functions of waveloom.h, as static methods of the class WaveloomLibrary.
 *
 * It keeps nothing. A recipe and a run are each a PackedByteArray, which Godot frees. They hold addresses, so the
 * scripts must keep the file's bytes alive and never write to any of the three: Godot might then move it.
 */
#include <stddef.h>

#include "godot.h"
#include "waveloom.h"

#define CLASS_NAME "WaveloomLibrary"
#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define DECLARE(result, name, parameters) result(*name) parameters;
static struct { GODOT_FUNCTIONS(DECLARE) } godot;

/* Variants. Whoever is given one by value must destroy it or pass it on. */

static Variant wrapped(Type type, void *value) {
    Variant result;
    godot.get_variant_from_type_constructor(type)(&result, value);
    return result;
}

static Variant empty(Type type) {
    Variant result;
    CallError error;
    godot.variant_construct(type, &result, NULL, 0, &error);
    return result;
}

static Variant integer(int64_t value) { return wrapped(TYPE_INT, &value); }

static Variant text(const char *utf8) {
    String string;
    godot.string_new_with_utf8_chars(&string, utf8);
    Variant result = wrapped(TYPE_STRING, &string);
    godot.variant_get_ptr_destructor(TYPE_STRING)(&string);
    return result;
}

static StringName new_name(const char *utf8) {
    StringName name;
    godot.string_name_new_with_utf8_chars(&name, utf8);
    return name;
}

static void free_name(StringName *name) { godot.variant_get_ptr_destructor(TYPE_STRING_NAME)(name); }

static int64_t to_integer(const Variant *variant) {
    return *(const int64_t *)godot.variant_get_ptr_internal_getter(TYPE_INT)(variant);
}

/* Calls a method that takes at most one argument and returns an integer. */
static int64_t call(const Variant *self, const char *method, const Variant *argument) {
    StringName name = new_name(method);
    Variant result;
    CallError error;
    godot.variant_call(self, &name, &argument, argument ? 1 : 0, &result, &error);
    free_name(&name);
    return to_integer(&result);
}

static int64_t length(const Variant *array) { return call(array, "size", NULL); }

/* Zeros. It is empty if memory has run out. */
static Variant new_array(Type type, int64_t count) {
    Variant array = empty(type), size = integer(count);
    call(&array, "resize", &size);
    return array;
}

/* A packed array's items where they lie, or NULL if it has none. Godot's access for writing may copy them. */
static void *items(const Variant *array) {
    Type type = godot.variant_get_type(array);
    const void *packed = godot.variant_get_ptr_internal_getter(type)(array);
    if (type == TYPE_INT32S) return (void *)godot.packed_int32_array_operator_index_const(packed, 0);
    if (type == TYPE_INT64S) return (void *)godot.packed_int64_array_operator_index_const(packed, 0);
    return (void *)godot.packed_byte_array_operator_index_const(packed, 0);
}

static void put(Variant *dictionary, const char *name, Variant value) {
    Variant key = text(name);
    uint8_t is_valid;
    godot.variant_set_keyed(dictionary, &key, &value, &is_valid);
    godot.variant_destroy(&key);
    godot.variant_destroy(&value);
}

#define PUT_FIELD(dictionary, record, field) put(dictionary, #field, integer((record)->field))

static Variant with_status(int64_t status) {
    Variant result = empty(TYPE_DICTIONARY);
    put(&result, "status", integer(status));
    return result;
}

/* The methods. A dictionary has the fields of its struct in waveloom.h. */

/* (file) */
static Variant recipe_open(Arguments arguments) {
    Variant handle = new_array(TYPE_BYTES, sizeof(waveloom_recipe));
    waveloom_recipe *recipe = items(&handle);
    const uint8_t *file = items(arguments[0]);
    int64_t status = waveloom_recipe_open(recipe, file, length(arguments[0]));
    Variant result = with_status(status);
    if (status == WAVELOOM_OK) {
        PUT_FIELD(&result, recipe, dimensions);
        PUT_FIELD(&result, recipe, width);
        PUT_FIELD(&result, recipe, height);
        PUT_FIELD(&result, recipe, depth);
        PUT_FIELD(&result, recipe, tiles);
        PUT_FIELD(&result, recipe, orientations);
        PUT_FIELD(&result, recipe, lattice);
        PUT_FIELD(&result, recipe, odd);
        PUT_FIELD(&result, recipe, hexagonal);
        PUT_FIELD(&result, recipe, tile_width);
        PUT_FIELD(&result, recipe, tile_height);
        PUT_FIELD(&result, recipe, atlas_columns);
        PUT_FIELD(&result, recipe, atlas_bytes);
        put(&result, "atlas_start", integer(recipe->atlas - file));
    }
    put(&result, "handle", handle);
    return result;
}

/* (recipe, tile) */
static Variant recipe_tile(Arguments arguments) {
    waveloom_tile tile;
    int64_t status = waveloom_recipe_tile(items(arguments[0]), to_integer(arguments[1]), &tile);
    Variant result = with_status(status);
    if (status == WAVELOOM_OK) {
        put(&result, "name", text(tile.name));
        PUT_FIELD(&result, &tile, orientation);
        PUT_FIELD(&result, &tile, tags);
    }
    return result;
}

/* (recipe, tile, index) */
static Variant recipe_tag(Arguments arguments) {
    const char *tag = waveloom_recipe_tag(items(arguments[0]), to_integer(arguments[1]), to_integer(arguments[2]));
    return tag ? text(tag) : empty(TYPE_NIL);
}

/* (recipe, a word in UTF-8 that ends in a zero) gives a flag for each tile. */
static Variant recipe_find(Arguments arguments) {
    const waveloom_recipe *recipe = items(arguments[0]);
    Variant flags = new_array(TYPE_BYTES, recipe->tiles);
    waveloom_recipe_find(recipe, items(arguments[1]), items(&flags), length(&flags));
    return flags;
}

/* (recipe, seed, the map's box, each pin's flags, each pin's box, drawn, the box to reroll). A box is six numbers. */
static Variant run_start(Arguments arguments) {
    const waveloom_recipe *recipe = items(arguments[0]);
    const waveloom_box *map = items(arguments[2]), *boxes = items(arguments[4]), *reroll = items(arguments[6]);
    const uint8_t *flags = items(arguments[3]);
    int64_t pin_count = length(arguments[3]) / recipe->tiles;
    Variant pin_memory = new_array(TYPE_BYTES, pin_count * (int64_t)sizeof(waveloom_pin));
    waveloom_pin *pins = items(&pin_memory);
    for (int64_t pin = 0; pin < pin_count; pin++) {
        pins[pin] = (waveloom_pin){flags + pin * recipe->tiles, recipe->tiles, boxes[pin]};
    }
    waveloom_request request = {
        .seed = to_integer(arguments[1]),
        .width = map->width,
        .height = map->height,
        .depth = map->depth,
        .pins = pins,
        .pin_count = pin_count,
        .drawn = items(arguments[5]),
        .drawn_count = length(arguments[5]),
        .reroll = *reroll,
    };
    int64_t needed = waveloom_run_memory(recipe, &request);
    Variant handle = new_array(TYPE_BYTES, needed < 0 ? 0 : needed);
    Variant result = with_status(needed < 0       ? needed
                                 : items(&handle) ? waveloom_run_start(items(&handle), needed, recipe, &request)
                                                  : WAVELOOM_TOO_LITTLE_MEMORY);
    put(&result, "handle", handle);
    godot.variant_destroy(&pin_memory);
    return result;
}

/* (run) */
static Variant run_advance(Arguments arguments) { return integer(waveloom_run_advance(items(arguments[0]), 0)); }

/* (run) */
static Variant run_report(Arguments arguments) {
    waveloom_report report;
    Variant result = with_status(waveloom_run_report(items(arguments[0]), &report));
    put(&result, "progress", wrapped(TYPE_FLOAT, &report.progress));
    PUT_FIELD(&result, &report, width);
    PUT_FIELD(&result, &report, height);
    PUT_FIELD(&result, &report, depth);
    PUT_FIELD(&result, &report, x);
    PUT_FIELD(&result, &report, y);
    PUT_FIELD(&result, &report, z);
    put(&result, "constraint", text(report.constraint));
    return result;
}

/* (run, the number of cells) */
static Variant run_tiles(Arguments arguments) {
    Variant cells = new_array(TYPE_INT32S, to_integer(arguments[1]));
    waveloom_run_tiles(items(arguments[0]), items(&cells), length(&cells));
    return cells;
}

/* (status) */
static Variant message(Arguments arguments) { return text(waveloom_message(to_integer(arguments[0]))); }

/* The class. */

typedef struct {
    const char *name;
    Variant (*function)(Arguments);
    Type parameters[8]; /* up to the first TYPE_NIL */
} Method;

static const Method METHODS[] = {
    {"recipe_open", recipe_open, {TYPE_BYTES}},
    {"recipe_tile", recipe_tile, {TYPE_BYTES, TYPE_INT}},
    {"recipe_tag", recipe_tag, {TYPE_BYTES, TYPE_INT, TYPE_INT}},
    {"recipe_find", recipe_find, {TYPE_BYTES, TYPE_BYTES}},
    {"run_start", run_start, {TYPE_BYTES, TYPE_INT, TYPE_INT64S, TYPE_BYTES, TYPE_INT64S, TYPE_INT32S, TYPE_INT64S}},
    {"run_advance", run_advance, {TYPE_BYTES}},
    {"run_report", run_report, {TYPE_BYTES}},
    {"run_tiles", run_tiles, {TYPE_BYTES, TYPE_INT}},
    {"message", message, {TYPE_INT}},
};

static void call_method(void *userdata, void *instance, Arguments arguments, int64_t count, Variant *result,
                        CallError *error) {
    (void)instance;
    const Method *method = userdata;
    for (int32_t index = 0; method->parameters[index] != TYPE_NIL; index++) {
        if (index == count) {
            *error = (CallError){.error = CALL_TOO_FEW_ARGUMENTS, .expected = index + 1};
            return;
        }
        if (godot.variant_get_type(arguments[index]) != method->parameters[index]) {
            *error = (CallError){CALL_INVALID_ARGUMENT, index, (int32_t)method->parameters[index]};
            return;
        }
    }
    Variant value = method->function(arguments);
    godot.variant_new_copy(result, &value); /* Godot's own Variant may be smaller than ours */
    godot.variant_destroy(&value);
    error->error = CALL_OK;
}

static void register_method(void *library, const StringName *class_name, const Method *method) {
    StringName name = new_name(method->name), no_name = new_name("");
    String no_hint;
    godot.string_new_with_utf8_chars(&no_hint, "");
    PropertyInfo any_value = {TYPE_NIL, &no_name, &no_name, 0, &no_hint, USAGE_NIL_IS_VARIANT};
    MethodInfo info = {
        .name = &name,
        .method_userdata = (void *)method,
        .call_func = call_method,
        .method_flags = METHOD_NORMAL | METHOD_VARARG | METHOD_STATIC,
        .has_return_value = 1,
        .return_value_info = &any_value,
    };
    godot.classdb_register_extension_class_method(library, class_name, &info);
    godot.variant_get_ptr_destructor(TYPE_STRING)(&no_hint);
    free_name(&no_name);
    free_name(&name);
}

static void initialize(void *library, int32_t level) {
    static const ClassInfo info = {.is_abstract = 1, .is_exposed = 1};
    if (level != LEVEL_SCENE) return;
    StringName name = new_name(CLASS_NAME), parent = new_name("Object");
    godot.classdb_register_extension_class4(library, &name, &parent, &info);
    for (size_t index = 0; index < LENGTH(METHODS); index++) register_method(library, &name, &METHODS[index]);
    free_name(&parent);
    free_name(&name);
}

static void deinitialize(void *library, int32_t level) {
    if (level != LEVEL_SCENE) return;
    StringName name = new_name(CLASS_NAME);
    godot.classdb_unregister_extension_class(library, &name);
    free_name(&name);
}

#define LOAD(result, name, parameters) if (!(godot.name = (result(*) parameters)get_function(#name))) return 0;

uint8_t waveloom_godot_init(GetFunction get_function, void *library, Initialization *initialization) {
    GODOT_FUNCTIONS(LOAD)
    *initialization = (Initialization){LEVEL_SCENE, library, initialize, deinitialize};
    return 1;
}
