/* Components and data assets: plain structs whose fields the host owns. */
#pragma once

#include "../towbar.h"

TB_BEGIN_C

/** A field. Make one with `TB_FIELD`, `TB_REPLICATED`, `TB_LIST`, `TB_MAP` or `TB_OPTION`. */
typedef struct tb_field {
    const char *name;
    size_t offset;
    /** Of the field itself, or of its items or its value. */
    world_FieldType kind;
    /** For a list, a map or an option: which of those, its size, and where an option's value lies.
     */
    world_FieldType wrapper;
    size_t wrapper_size, value_offset;
    /** Whether the server sends each change to the clients. */
    bool replicated;
    /** Whether a client may miss some of those, though never the last. */
    bool unreliable;
    /** Such as "m/s", for editors. */
    const char *unit;
    /** What it means, for editors. */
    const char *about;
    /** The least and the most that its numbers may be. Set them with `TB_RANGE`. */
    tb_Option_f64 min, max;
    /** The names that older files may have for it, with spaces between them. */
    const char *renamed_from;
    /** For an enum or an `int32_t`: the name of 0, of 1 and so on, with spaces between them. */
    const char *choices;
    /** For a `world_Asset`: the name of its type. */
    const char *asset_type;
    /** For a struct: its own fields and defaults. */
    const struct tb_component *group;
} tb_field;

/** `self` is the component's struct. An error is logged, and other objects still get their turn. */
typedef tb_status tb_method(void *self, world_Object object, float dt);

/** The same, for what happens once. */
typedef tb_status tb_moment(void *self, world_Object object);

/**
 * A type of component. Without methods, it also describes a type of asset, or a group of fields.
 *
 *     static const tb_component beacon = {
 *         .name = "beacon",
 *         TB_FIELDS(Beacon, TB_REPLICATED(Beacon, is_lit),
 *                   TB_FIELD(Beacon, height, .unit = "m", TB_RANGE(0, 50))),
 *         .tick = tick,
 *     };
 */
typedef struct tb_component {
    /** Files know it as `<mod id>.<name>`. */
    const char *name;
    /** What it is for, for editors. */
    const char *about;
    size_t size;
    const tb_field *fields;
    size_t field_count;
    /** Whether its fields are the cases of a variant, as `TB_CASES` says. */
    bool is_variant;
    /** A struct with the values of a new component. Without one, they are zeros. */
    const void *defaults;
    /** The fields that older files may have and that are gone, with spaces between them. */
    const char *removed;
    /** Within a mod, components with a lower order run first. */
    int32_t order;
    /** Once on each side, when it has been added. */
    tb_moment *created;
    /** Once on each side, after `created` of all that was made with it. */
    tb_moment *ready;
    /** Each tick on the server, before physics. */
    tb_method *pre_tick;
    /** Each tick on the server, after physics. */
    tb_method *tick;
    /** Each tick on the client. Changes to replicated fields are not kept there. */
    tb_method *client_tick;
    /** Each frame on the client. */
    tb_method *update;
    /** Once on each side, just before it or its object goes. */
    tb_moment *destroyed;
} tb_component;

#define TB_FIELDS(type, ...)                                                                       \
    .size = sizeof(type), .fields = (const tb_field[]){__VA_ARGS__},                               \
    .field_count = sizeof((const tb_field[]){__VA_ARGS__}) / sizeof(tb_field)

/**
 * A member that is `bool`, `int64_t`, `float`, `tb_str`, `core_Vec3`, `core_Quat`, `world_Object`,
 * `world_Asset`, an enum or a struct. Further members of `tb_field` may follow its name.
 */
#define TB_FIELD(type, ...) TB_FIELD_(type, __VA_ARGS__, )
/** The same, and the server sends each change to the clients. */
#define TB_REPLICATED(type, ...) TB_FIELD_(type, __VA_ARGS__, .replicated = true)
/** A member that is `struct { const T *data; size_t size; }`. */
#define TB_LIST(type, ...) TB_LIST_(type, __VA_ARGS__, )
/** The same, where `T` is a struct of a key and a value, and `.group` describes that. */
#define TB_MAP(type, ...) TB_MAP_(type, __VA_ARGS__, )
/** A member that is `struct { bool present; T value; }`. */
#define TB_OPTION(type, ...) TB_OPTION_(type, __VA_ARGS__, )

/**
 * In place of `TB_FIELDS`, for a `struct { uint32_t which; union { ... } as; }` that a field holds.
 * `which` is the place of its case among those that follow.
 */
#define TB_CASES(type, ...) TB_FIELDS(type, __VA_ARGS__), .is_variant = true
/** A case that holds the member of `as` which has its name. */
#define TB_CASE(type, ...) TB_CASE_(type, __VA_ARGS__, )
/** A case that holds nothing. */
#define TB_EMPTY_CASE(type, case_name)                                                             \
    { .name = #case_name, .offset = offsetof(type, as), .kind = world_FieldType_nothing }

#define TB_RANGE(least, most) .min = {true, least}, .max = {true, most}

// clang-format off
#define TB_KIND_OF_(value)                                                                         \
    _Generic(value,                                                                                \
             bool: world_FieldType_boolean, int64_t: world_FieldType_integer,                      \
             float: world_FieldType_float, tb_str: world_FieldType_text,                           \
             core_Vec3: world_FieldType_vector, core_Quat: world_FieldType_rotation,               \
             world_Object: world_FieldType_object, world_Asset: world_FieldType_asset,             \
             int32_t: world_FieldType_choice, uint32_t: world_FieldType_choice,                    \
             default: world_FieldType_group)
#define TB_MEMBER_(type, member, value)                                                            \
    .name = #member, .offset = offsetof(type, member), .kind = TB_KIND_OF_(((type *)0)->value)
#define TB_FIELD_(type, member, ...) {TB_MEMBER_(type, member, member), __VA_ARGS__}
#define TB_LIST_(type, member, ...)                                                                \
    {TB_MEMBER_(type, member, member.data[0]), .wrapper = world_FieldType_sequence,                \
     .wrapper_size = sizeof(tb_bytes), __VA_ARGS__}
#define TB_MAP_(type, member, ...)                                                                 \
    {TB_MEMBER_(type, member, member.data[0]), .wrapper = world_FieldType_map,                     \
     .wrapper_size = sizeof(tb_bytes), __VA_ARGS__}
#define TB_CASE_(type, member, ...)                                                                \
    {.name = #member, .offset = offsetof(type, as), .kind = TB_KIND_OF_(((type *)0)->as.member),   \
     __VA_ARGS__}
#define TB_OPTION_(type, member, ...)                                                              \
    {TB_MEMBER_(type, member, member.value), .wrapper = world_FieldType_optional,                  \
     .wrapper_size = sizeof(((type *)0)->member),                                                  \
     .value_offset = offsetof(type, member.value) - offsetof(type, member), __VA_ARGS__}
// clang-format on

/** Tells the host about a component. Call it from `start`. The description must outlive the mod. */
tb_status tb_register(const tb_component *component);

/** The same, for a type of data asset. */
tb_status tb_register_asset(const tb_component *type);

/** Copies an object's component into a struct. Its texts and lists are in scratch memory. */
tb_status tb_read_component(world_Object object, const tb_component *component, void *out);

/** Sets all the fields of an object's component. */
tb_status tb_write_component(world_Object object, const tb_component *component, const void *value);

/** Copies an asset of this type into a struct. */
tb_status tb_read_asset(world_Asset asset, const tb_component *type, void *out);

/** Changes an asset on this side, for all that share it. */
tb_status tb_write_asset(world_Asset asset, const tb_component *type, const void *value);

TB_END_C
