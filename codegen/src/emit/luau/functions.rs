//! Methods, the globals that hold functions, and hooks.

use super::Unit;
use crate::lower::{Group, Import};
use crate::model::{Field, Type, TypeId};

impl<'a> Unit<'a> {
    fn params(&self, import: &Import) -> Vec<String> {
        let param = |Field { name, ty, default, .. }: &Field| {
            let spelt = match ty {
                Type::Slice(item) => format!("buffer | {{ {} }}", self.spell(item)),
                Type::Bytes => format!("string | buffer{}", default.as_ref().map_or("", |_| "?")),
                _ if default.is_some() && !ty.is_option() => self.spell(ty) + "?",
                _ => self.spell(ty),
            };
            format!("{}: {spelt}", self.names.member(name))
        };
        import.function.signature.params.iter().map(param).collect()
    }

    fn results(&self, import: &Import) -> String {
        let own = import.function.signature.result.iter().map(|ty| self.spell(ty));
        let subscription = import.subscribes().then(|| "Subscription".to_owned());
        match &Vec::from_iter(own.chain(subscription))[..] {
            [only] => only.clone(),
            others => format!("({})", others.join(", ")),
        }
    }

    pub(super) fn methods(&mut self, id: TypeId) {
        let (model, names) = (self.model, self.names);
        let base = model.base(id).map(|base| format!(" extends {}", names.of_type(base)));
        let name = names.of_type(id);
        self.code.open(format!("declare extern type {name}{} with", base.unwrap_or_default()));
        for group in self.abi.apis[model.def(id).api].groups.iter().filter(|it| it.ty == Some(id)) {
            for import in group.declared().filter(|it| it.function.has_receiver) {
                self.about(&import.function.about, Some(&import.function.rules));
                let head = format!("function {}(", names.function(group, &import.function.name));
                let params = [vec!["self".to_owned()], self.params(import)].concat();
                self.code.list(&head, &params, &format!("): {}", self.results(import)));
            }
        }
        if model.is_resource(id) && model.base(id).is_none() {
            self.code.line("--- Lets go of it now. Otherwise that happens once nothing holds it.");
            self.code.line("function release(self): ()");
        }
        self.code.close("end");
    }

    pub(super) fn globals(&mut self, api: usize) {
        for constant in &self.model.apis[api].constants {
            self.code.gap();
            self.about(&constant.about, None);
            let name = self.names.global(api, &constant.name);
            self.code.line(format!("declare {name}: {}", self.spell(&constant.ty)));
        }
        let is_of_sdk = |it: &Group| api == 0 && ["abi", "AnyObject"].contains(&&*it.name);
        self.abi.apis[api]
            .groups
            .iter()
            .filter(|it| !is_of_sdk(it))
            .for_each(|it| self.group(api, it));
    }

    fn group(&mut self, api: usize, group: &'a Group) {
        let name = self.names.global(api, &group.name);
        self.code.gap();
        self.about(&group.about, None);
        self.code.open(format!("declare {name}: {{"));
        for import in group.declared().filter(|it| !it.function.has_receiver) {
            self.about(&group.about_import(import), Some(&import.function.rules));
            let head = format!("{}: (", self.names.function(group, &import.function.name));
            self.code.list(&head, &self.params(import), &format!(") -> {},", self.results(import)));
        }
        if let Some(id) = group.ty {
            let top = self.names.of_type(self.model.root(id));
            if self.model.base(id).is_some() {
                self.code
                    .line("--- The same one, as this type. It is refused if it is of another.");
                self.code.line(format!("cast: (it: {top}) -> {name},"));
            }
            self.code.line("--- Whether a value is of this type.");
            self.code.line("is: (it: any) -> boolean,");
        }
        if let Some((channel, _)) = &group.channel {
            let item = self.names.of_type(channel.item);
            self.code.line("--- The bytes of one item.");
            self.code.line("item_size: number,");
            self.code.line("--- Where each field begins within an item.");
            self.code.line("offsets: { [string]: number },");
            self.code
                .line("--- A copy of the item at an index, which counts from 0 as a slot's does.");
            self.code.line(format!("read: (items: buffer, index: number) -> {item},"));
            self.code.line("--- Replaces the item at an index.");
            self.code.line(format!("write: (items: buffer, index: number, item: {item}) -> (),"));
        }
        self.code.close("}");
    }

    pub(super) fn hooks(&mut self, root: usize) {
        self.code.gap();
        self.code.line("--- What a mod's main file returns.");
        self.code.open("export type Hooks = {");
        for api in 0..=root {
            let hooks = self.abi.apis[api].hooks.iter();
            for hook in hooks.filter(|it| api > 0 || !it.function.name.starts_with("abi_")) {
                self.about(&hook.function.about, Some(&hook.function.rules));
                // A hook that returns nothing has not answered.
                let ty = self.spell_handler(&hook.function.signature, "?");
                self.code.line(format!("{}: ({ty})?,", self.names.hook(api, hook)));
            }
        }
        self.code.close("}");
    }
}
