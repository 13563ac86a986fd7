// How the fields of components and data assets are described and encoded.
#pragma once

#include <functional>

#include "../towbar.hpp"

namespace towbar {
namespace detail {

using Row = std::vector<uint8_t>;

template <class C, const tb_type *Type, world::FieldType Kind>
struct Encoded {
    using Raw = C;
    static constexpr const tb_type *type = Type;
    static constexpr world::FieldType kind = Kind;
};

[[maybe_unused]] Encoded<bool, &tb_bool_type_, world::FieldType::boolean> encoding(const bool *);
[[maybe_unused]] Encoded<int64_t, &tb_int64_type_, world::FieldType::integer>
encoding(const int64_t *);
[[maybe_unused]] Encoded<float, &tb_float32_type_, world::FieldType::float_>
encoding(const float *);
[[maybe_unused]] Encoded<tb_str, &tb_str_type_, world::FieldType::text>
encoding(const std::string *);
[[maybe_unused]] Encoded<core_Vec3, &core_Vec3_type_, world::FieldType::vector>
encoding(const core::Vec3 *);
[[maybe_unused]] Encoded<core_Quat, &core_Quat_type_, world::FieldType::rotation>
encoding(const core::Quat *);
[[maybe_unused]] Encoded<world_Object, &tb_int64_type_, world::FieldType::object>
encoding(const std::optional<world::Object> *);
[[maybe_unused]] Encoded<world_Asset, &tb_int64_type_, world::FieldType::asset>
encoding(const std::optional<world::Asset> *);

template <class T>
requires std::is_enum_v<T> Encoded<int32_t, &tb_int32_type_, world::FieldType::choice>
encoding(const T *);

template <class T>
concept Scalar = requires(const T *value) {
    encoding(value);
};

template <class T>
constexpr bool is_std_variant = false;
template <class... Cases>
constexpr bool is_std_variant<std::variant<Cases...>> = true;

/// Calls `visit` with the place of each of a variant's cases, as a constant.
template <class T, class Visit>
void each_case(Visit visit) {
    [&]<size_t... At>(std::index_sequence<At...>) {
        (visit(std::integral_constant<size_t, At>{}), ...);
    }
    (std::make_index_sequence<std::variant_size_v<T>>{});
}

/// What is known of a struct, once it has been described.
template <class T>
struct Description {
    world::Layout layout;
    uint32_t members = 0;
    std::function<void(tb_reader &, T &)> read;
    std::function<void(const T &, Row &)> write;

    static Description &get() {
        static Description only;
        return only;
    }
};

template <class Raw>
void write_raw(const tb_type *type, const Raw &raw, Row &row) {
    const size_t start = row.size();
    row.resize(start + tb_write(nullptr, type, &raw));
    tb_write(row.data() + start, type, &raw);
}

template <class T>
void write_value(const T &value, Row &row) {
    if constexpr (Scalar<T>) {
        using Encoding = decltype(encoding(&value));
        write_raw(Encoding::type, view<typename Encoding::Raw>(value), row);
    } else if constexpr (is_optional<T>) {
        row.push_back(value.has_value());
        if (value) write_value(*value, row);
    } else if constexpr (is_entry<T>) {
        write_value(value.first, row);
        write_value(value.second, row);
    } else if constexpr (is_std_variant<T>) {
        Row payload;
        std::visit([&](const auto &own) { write_value(own, payload); }, value);
        write_raw(&tb_int32_type_, static_cast<uint32_t>(value.index()), row);
        write_raw(&tb_bytes_type_, view<tb_bytes>(payload), row);
    } else if constexpr (is_sequence<T>) {
        write_raw(&tb_int32_type_, static_cast<uint32_t>(value.size()), row);
        for (const typename T::value_type &item : value) {
            write_value(item, row);
        }
    } else if (Description<T>::get().write) {
        Description<T>::get().write(value, row);
    }
}

template <class T>
T read_value(tb_reader &row) {
    T value{};
    if constexpr (Scalar<T>) {
        using Encoding = decltype(encoding(&value));
        typename Encoding::Raw raw{};
        tb_read(&row, Encoding::type, &raw);
        value = lift<T>(raw);
    } else if constexpr (is_optional<T>) {
        if (read_value<bool>(row)) value = read_value<typename T::value_type>(row);
    } else if constexpr (is_entry<T>) {
        value.first = read_value<typename T::first_type>(row);
        value.second = read_value<typename T::second_type>(row);
    } else if constexpr (is_std_variant<T>) {
        uint32_t which = 0, size = 0;
        tb_read(&row, &tb_int32_type_, &which);
        tb_read(&row, &tb_int32_type_, &size);
        each_case<T>([&](auto at) {
            if (which == at)
                value.template emplace<at>(read_value<std::variant_alternative_t<at, T>>(row));
        });
    } else if constexpr (is_sequence<T>) {
        uint32_t count = 0;
        for (tb_read(&row, &tb_int32_type_, &count); count > 0; count--) {
            value.push_back(read_value<typename T::value_type>(row));
        }
    } else if (Description<T>::get().read) {
        Description<T>::get().read(row, value);
    }
    return value;
}

/// Adds `field` with its type filled in, and then those within it.
template <class T>
void describe_value(world::Field field, std::vector<world::Field> &out) {
    if constexpr (Scalar<T>) {
        field.kind = decltype(encoding(static_cast<T *>(nullptr)))::kind;
        out.push_back(field);
    } else if constexpr (is_optional<T> || is_sequence<T>) {
        field.kind = is_optional<T> ? world::FieldType::optional : world::FieldType::sequence;
        if (is_entry<typename T::value_type>) field.kind = world::FieldType::map;
        out.push_back(field);
        describe_value<typename T::value_type>(field, out);
    } else if constexpr (is_entry<T>) {
        field.kind = world::FieldType::group;
        field.members = 2;
        out.push_back(field);
        describe_value<typename T::first_type>({.name = "key", .choices = field.choices}, out);
        field.name = "value";
        describe_value<typename T::second_type>(field, out);
    } else if constexpr (std::is_same_v<T, std::monostate>) {
        field.kind = world::FieldType::nothing;
        out.push_back(field);
    } else if constexpr (is_std_variant<T>) {
        field.kind = world::FieldType::variant;
        field.members = std::variant_size_v<T>;
        field.choices.resize(field.members);
        out.push_back(field);
        each_case<T>([&](auto at) {
            describe_value<std::variant_alternative_t<at, T>>(
                {.name = field.choices[at], .asset_type = field.asset_type}, out);
        });
    } else {
        const Description<T> &group = Description<T>::get();
        field.kind = world::FieldType::group;
        field.members = group.members;
        field.defaults = group.layout.defaults;
        out.push_back(field);
        out.insert(out.end(), group.layout.fields.begin(), group.layout.fields.end());
    }
}

/// Each method gives the field back, with one more thing said of it.
template <class Struct, class T>
struct Member {
    T Struct::*member;
    world::Field field;
    std::vector<std::string> earlier_names;

    /// Such as "m/s", for editors.
    Member unit(std::string text) { return field.unit = text, *this; }
    /// What it means, for editors.
    Member about(std::string text) { return field.about = text, *this; }
    /// The least and the most that its numbers may be.
    Member range(double min, double max) { return field.min = min, field.max = max, *this; }
    /// For an enum or a variant: the name of 0, of 1 and so on.
    Member choices(std::vector<std::string> names) { return field.choices = names, *this; }
    /// For an asset: the name of its type.
    Member asset_type(std::string name) { return field.asset_type = name, *this; }
    /// A name that older files may have for it.
    Member renamed_from(std::string name) { return earlier_names.push_back(name), *this; }

    void add_to(world::Layout &layout) const {
        describe_value<T>(field, layout.fields);
        for (const std::string &name : earlier_names) {
            layout.migrations.push_back({name, field.name});
        }
    }
};

} // namespace detail

/// A member that is `bool`, `int64_t`, `float`, `std::string`, `Vec3`, `Quat`, an enum, an optional
/// `Object` or `Asset`, a struct that has been described, or a vector, an optional, a `Map` or
/// a `std::variant` of those, where a case that holds nothing is `std::monostate`:
///
///     field("height", &Beacon::height).unit("m").range(0, 50)
template <class Struct, class T>
detail::Member<Struct, T> field(const char *name, T Struct::*member) {
    detail::Member<Struct, T> described{member, {}, {}};
    described.field.name = name;
    return described;
}

/// The same, and the server sends each change to the clients.
template <class Struct, class T>
detail::Member<Struct, T> replicated(const char *name, T Struct::*member) {
    detail::Member<Struct, T> described = field(name, member);
    described.field.replicated = true;
    return described;
}

/// The same, but a client may miss some changes, though never the last.
template <class Struct, class T>
detail::Member<Struct, T> unreliable(const char *name, T Struct::*member) {
    detail::Member<Struct, T> described = replicated(name, member);
    described.field.unreliable = true;
    return described;
}

/// Describes a struct, so that a field that is described later can hold it.
template <class Struct, class... T>
world::Layout &describe_group(detail::Member<Struct, T>... fields) {
    detail::Description<Struct> &description = detail::Description<Struct>::get();
    description.members = sizeof...(fields);
    description.read = [... members = fields.member](tb_reader &row [[maybe_unused]],
                                                     Struct &value [[maybe_unused]]) {
        ((value.*members = detail::read_value<T>(row)), ...);
    };
    description.write = [... members = fields.member](const Struct &value [[maybe_unused]],
                                                      detail::Row &row [[maybe_unused]]) {
        (detail::write_value(value.*members, row), ...);
    };
    world::Layout &layout = description.layout = {};
    (fields.add_to(layout), ...);
    description.write(Struct{}, layout.defaults);
    if constexpr (requires { Struct::about; }) {
        if constexpr (!std::is_member_pointer_v<decltype(&Struct::about)>)
            layout.about = Struct::about;
    }
    if constexpr (requires { Struct::removed_fields; }) {
        for (const char *name : Struct::removed_fields) {
            layout.migrations.push_back({name, ""});
        }
    }
    return layout;
}

} // namespace towbar
