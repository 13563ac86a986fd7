// Components and data assets: plain structs whose fields the host owns.
#pragma once

#include <algorithm>

#include "component_fields.hpp"

namespace towbar {
namespace detail {

template <class Component>
Result<> run_phase(Component &self, world::Phases phase, world::Object object, float dt) {
    if constexpr (requires { self.created(object); }) {
        if (phase == world::Phases::created) return self.created(object);
    }
    if constexpr (requires { self.ready(object); }) {
        if (phase == world::Phases::ready) return self.ready(object);
    }
    if constexpr (requires { &Component::pre_tick; }) {
        if (phase == world::Phases::pre_tick) return self.pre_tick(object, dt);
    }
    if constexpr (requires { &Component::tick; }) {
        if (phase == world::Phases::tick) return self.tick(object, dt);
    }
    if constexpr (requires { &Component::client_tick; }) {
        if (phase == world::Phases::client_tick) return self.client_tick(object, dt);
    }
    if constexpr (requires { &Component::update; }) {
        if (phase == world::Phases::update) return self.update(object, dt);
    }
    if constexpr (requires { self.destroyed(object); }) {
        if (phase == world::Phases::destroyed) return self.destroyed(object);
    }
    return {};
}

/// `created`, `ready` and `destroyed` are also likely names for fields, which cannot be called.
template <class Component>
world::Phases phases_of() {
    world::Phases phases{};
    if constexpr (requires(Component self, world::Object it) { self.created(it); })
        phases |= world::Phases::created;
    if constexpr (requires(Component self, world::Object it) { self.ready(it); })
        phases |= world::Phases::ready;
    if constexpr (requires { &Component::pre_tick; }) phases |= world::Phases::pre_tick;
    if constexpr (requires { &Component::tick; }) phases |= world::Phases::tick;
    if constexpr (requires { &Component::client_tick; }) phases |= world::Phases::client_tick;
    if constexpr (requires { &Component::update; }) phases |= world::Phases::update;
    if constexpr (requires(Component self, world::Object it) { self.destroyed(it); })
        phases |= world::Phases::destroyed;
    return phases;
}

inline bool has_fixed_size(const world::Layout &layout) {
    using enum world::FieldType;
    for (const world::Field &field : layout.fields) {
        for (const world::FieldType growing : {text, sequence, optional, map, variant}) {
            if (field.kind == growing) return false;
        }
    }
    return true;
}

template <class T>
std::string full_name() {
    return core::instance::mod_id() + "." + Description<T>::get().layout.name;
}

template <class T>
Row row_of(const T &value) {
    Row row;
    write_value(value, row);
    return row;
}

template <class T>
T from_row(const Row &row) {
    tb_reader reader{row.data(), row.size()};
    return read_value<T>(reader);
}

template <class T>
Result<> require_type(world::Asset asset) {
    const std::string found = TOWBAR_TRY(asset.type_name());
    if (found == full_name<T>()) return {};
    return Error{ErrorKind::wrong_type,
                 "the asset is a `" + found + "`, not a `" + full_name<T>() + "`"};
}

} // namespace detail

/// Tells the host about a component, which files know as `<mod id>.<name>`. Call it in `start`:
///
///     return register_component<Beacon>("beacon", replicated("is_lit", &Beacon::is_lit));
///
/// The struct may have `created`, `ready` and `destroyed`, each `Result<>(Object)`; `pre_tick`,
/// `tick`, `client_tick` and `update`, each `Result<>(Object, float dt)`; and the static constants
/// `int32_t order`, `const char *about` and `const char *removed_fields[]`. An error is logged, and
/// other objects still get their turn.
template <class Component, class... T>
Result<> register_component(std::string name, detail::Member<Component, T>... fields) {
    world::Layout &layout = describe_group<Component>(fields...);
    layout.name = name;
    // Rows of a fixed size are changed where they lie. Others are encoded anew, since they may
    // grow.
    const bool is_in_place = detail::has_fixed_size(layout);
    auto run = [=](world::Phases phase, float dt, const std::vector<world::Object> &objects,
                   detail::Row rows) -> Result<detail::Row> {
        tb_reader before{rows.data(), rows.size()};
        detail::Row after;
        after.reserve(is_in_place ? 0 : rows.size());
        for (const world::Object object : objects) {
            uint8_t *const place = rows.data() + (rows.size() - before.left);
            auto self = detail::read_value<Component>(before);
            if (const Result<> ran = detail::run_phase(self, phase, object, dt); !ran) {
                core::abi::hook_failed(name + ": " + ran.error().message);
            }
            detail::write_value(self, after);
            if (is_in_place) {
                std::copy(after.begin(), after.end(), place);
                after.clear();
            }
        }
        return std::move(is_in_place ? rows : after);
    };
    int32_t order = 0;
    if constexpr (requires { Component::order; }) order = Component::order;
    TOWBAR_TRY(world::components::define(layout, order, detail::phases_of<Component>(), run));
    return {};
}

/// The same, for a type of data asset.
template <class Data, class... T>
Result<> register_asset(std::string name, detail::Member<Data, T>... fields) {
    world::Layout &layout = describe_group<Data>(fields...);
    layout.name = name;
    return world::Asset::define(layout);
}

/// A copy of one of this mod's components, if the object has it.
template <class Component>
Result<std::optional<Component>> read_component(world::Object object) {
    const std::optional<detail::Row> row = TOWBAR_TRY(object.row(detail::full_name<Component>()));
    return row ? std::optional(detail::from_row<Component>(*row)) : std::nullopt;
}

/// Sets all the fields of one of this mod's components.
template <class Component>
Result<> write_component(world::Object object, const Component &component) {
    return object.set_row(detail::full_name<Component>(), detail::row_of(component));
}

/// What an asset of one of this mod's types holds now.
template <class Data>
Result<Data> read_asset(world::Asset asset) {
    TOWBAR_TRY(detail::require_type<Data>(asset));
    return detail::from_row<Data>(TOWBAR_TRY(asset.row()));
}

/// Changes an asset on this side, for all that share it.
template <class Data>
Result<> write_asset(world::Asset asset, const Data &data) {
    TOWBAR_TRY(detail::require_type<Data>(asset));
    return asset.set_row(detail::row_of(data));
}

} // namespace towbar
