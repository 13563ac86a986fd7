//! Channels as an engine has them: a description each, and typed functions around the library's.

use super::names;
use super::unit::Unit;
use crate::lower::Group;
use crate::model::{Api, Channel};

impl Unit<'_> {
    pub fn host_channel(&mut self, api: &Api, group: &Group, (channel, shape): &(Channel, String)) {
        let (name, item) = (names::group(api, &group.name), names::ty(self.model, channel.item));
        let class = channel.class.map(|id| names::ty(self.model, id));
        let described = class.as_ref().map_or("0".into(), |class| format!("&{class}_type_"));
        let fields = [format!("\"{}.{}\"", api.name, group.name), format!("{shape:?}"), described];
        self.code.list(
            &format!("TB_UNUSED static const tb_channel {name}_channel_ = {{"),
            &fields,
            "};",
        );
        let mut function = |docs: &str, head: String, params: String, call: String| {
            self.code.gap();
            self.code.line(format!("/** {docs} */"));
            self.code.open(format!("static inline {head}(tb_host *host{params}) {{"));
            self.code
                .line(format!("return {};", call.replace('@', &format!("host, &{name}_channel_"))));
            self.code.close("}");
        };
        let count = || ", size_t *count".to_owned();
        let Some(class) = class else {
            function(
                "Returns how many fitted in this tick. The rest are counted, and the log says so.",
                format!("size_t {name}_send"),
                format!(", const {item} *events, size_t count"),
                "tb_ring_send(@, events, count)".into(),
            );
            function(
                "The events of this tick and the last that are new to you, until a send or a tick.",
                format!("const {item} *{name}_receive"),
                count(),
                format!("(const {item} *)tb_ring_receive(@, count)"),
            );
            return function(
                "How many events have ever not fitted.",
                format!("uint64_t {name}_dropped"),
                String::new(),
                "tb_ring_dropped(@)".into(),
            );
        };
        function(
            "The item in each slot, until an object is added. A mod may have stored any numbers.",
            format!("{item} *{name}_items"),
            count(),
            format!("({item} *)tb_channel_items(@, count)"),
        );
        function(
            "Each slot's generation, or 0 if it is free, until an object is added.",
            format!("const uint32_t *{name}_generations"),
            count(),
            "tb_channel_generations(@, count)".into(),
        );
        function(
            "Gives an object a slot, unless it has one. A new one starts as zeros.",
            format!("tb_status {name}_add"),
            format!(", {class} self, core_Slot *out"),
            "tb_channel_add(@, self.key, &out->index, &out->generation)".into(),
        );
        function(
            "Frees an object's slot, as retiring it does. Returns whether it had one.",
            format!("bool {name}_remove"),
            format!(", {class} self"),
            "tb_channel_remove(@, self.key)".into(),
        );
        function(
            "Finds an object's slot. Returns whether it has one.",
            format!("bool {name}_slot_of"),
            format!(", {class} self, core_Slot *out"),
            "tb_channel_slot_of(@, self.key, &out->index, &out->generation)".into(),
        );
        function(
            "Finds the object in a slot. Returns whether that is still of this generation.",
            format!("bool {name}_object_in"),
            format!(", core_Slot self, {class} *out"),
            "tb_channel_object_in(@, self.index, self.generation, &out->key)".into(),
        );
    }
}
