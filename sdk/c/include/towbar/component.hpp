// Components: plain structs whose fields the host owns, and whose methods run once per object.
#pragma once

#include "../towbar.hpp"

namespace towbar {
namespace detail {

/// How a field of each type is described and encoded.
template <class C, const tb_type *Type, world::FieldType Kind>
struct Encoded {
    using Raw = C;
    static constexpr const tb_type *type = Type;
    static constexpr world::FieldType kind = Kind;
};

Encoded<bool, &tb_bool_type_, world::FieldType::boolean> encoding(const bool *);
Encoded<int64_t, &tb_int64_type_, world::FieldType::integer> encoding(const int64_t *);
Encoded<float, &tb_float32_type_, world::FieldType::float_> encoding(const float *);
Encoded<tb_str, &tb_str_type_, world::FieldType::text> encoding(const std::string *);
Encoded<core_Vec3, &core_Vec3_type_, world::FieldType::vector> encoding(const core::Vec3 *);
Encoded<core_Quat, &core_Quat_type_, world::FieldType::rotation> encoding(const core::Quat *);

template <class Component, class T>
struct Member {
    using Encoding = decltype(encoding(static_cast<T *>(nullptr)));

    const char *name;
    T Component::*member;
    bool replicated;

    world::Field describe() const { return {name, Encoding::kind, replicated}; }

    void read(tb_reader &row, Component &component) const {
        typename Encoding::Raw raw{};
        tb_read(&row, Encoding::type, &raw);
        component.*member = lift<T>(raw);
    }

    void write(const Component &component, std::vector<uint8_t> &row) const {
        const auto raw = view<typename Encoding::Raw>(component.*member);
        const size_t start = row.size();
        row.resize(start + tb_write(nullptr, Encoding::type, &raw));
        tb_write(row.data() + start, Encoding::type, &raw);
    }
};

template <class Component>
Result<> run_phase(Component &self, world::Phases phase, world::Object object, float dt) {
    if constexpr (requires { &Component::pre_tick; }) {
        if (phase == world::Phases::pre_tick) return self.pre_tick(object, dt);
    }
    if constexpr (requires { &Component::tick; }) {
        if (phase == world::Phases::tick) return self.tick(object, dt);
    }
    if constexpr (requires { &Component::client_tick; }) {
        if (phase == world::Phases::client_tick) return self.client_tick(object, dt);
    }
    return {};
}

template <class Component>
world::ComponentType describe(const std::string &name) {
    world::ComponentType type{name, 0, {}, {}, {}};
    if constexpr (requires { Component::order; }) type.order = Component::order;
    if constexpr (requires { &Component::pre_tick; }) type.phases |= world::Phases::pre_tick;
    if constexpr (requires { &Component::tick; }) type.phases |= world::Phases::tick;
    if constexpr (requires { &Component::client_tick; }) type.phases |= world::Phases::client_tick;
    return type;
}

} // namespace detail

/// A member that is `bool`, `int64_t`, `float`, `std::string`, `Vec3` or `Quat`.
template <class Component, class T>
detail::Member<Component, T> field(const char *name, T Component::*member) {
    return {name, member, false};
}

/// The same, and the server sends each change to the clients.
template <class Component, class T>
detail::Member<Component, T> replicated(const char *name, T Component::*member) {
    return {name, member, true};
}

/// Tells the host about a component, which blueprints know as `<mod id>.<name>`. Call it in
/// `start`:
///
///     return register_component<Beacon>("beacon", replicated("is_lit", &Beacon::is_lit));
///
/// The struct may have `pre_tick`, `tick` and `client_tick`, each `Result<>(Object, float dt)`, and
/// a `static constexpr int32_t order`. An error is logged, and other objects still get their turn.
template <class Component, class... T>
Result<> register_component(std::string name, detail::Member<Component, T>... fields) {
    world::ComponentType type = detail::describe<Component>(name);
    type.fields = {fields.describe()...};
    (fields.write(Component{}, type.defaults), ...);
    auto run = [=](world::Phases phase, float dt, const std::vector<world::Object> &objects,
                   const std::vector<uint8_t> &rows) -> Result<std::vector<uint8_t>> {
        [[maybe_unused]] tb_reader before{rows.data(), rows.size()};
        std::vector<uint8_t> after;
        after.reserve(rows.size());
        for (const world::Object object : objects) {
            Component self{};
            (fields.read(before, self), ...);
            if (const Result<> ran = detail::run_phase(self, phase, object, dt); !ran) {
                core::abi::hook_failed(name + ": " + ran.error().message);
            }
            (fields.write(self, after), ...);
        }
        return after;
    };
    TOWBAR_TRY(world::components::define(type, run));
    return {};
}

} // namespace towbar
