//! The API reference, in Markdown: a page per API, in the IDL's own words.

use super::code::Code;
use super::{documentation, notice};
use crate::case::Case;
use crate::files::Files;
use crate::lower::Abi;
use crate::model::{
    About, Api, Function, Model, Module, ModuleKind, Purpose, Rules, Type, TypeId, TypeKind,
};

pub fn reference(abi: &Abi, root: usize) -> Files {
    let mut files = Files::default();
    for (index, api) in abi.model.apis[..=root].iter().enumerate() {
        let mut page = Page { code: Code::default(), model: &abi.model, index };
        page.api(api);
        files.add(file_name(api), page.code.finish());
    }
    files
}

fn file_name(api: &Api) -> String {
    format!("{}_api.md", Case::Snake.apply(&api.name))
}

struct Page<'a> {
    code: Code,
    model: &'a Model,
    index: usize,
}

impl Page<'_> {
    fn api(&mut self, api: &Api) {
        self.paragraph(format!("<!-- {} -->", notice(api)));
        self.paragraph(format!("# `{}`, version {}", api.name, api.version));
        self.prose(&api.docs);
        let link = |used: &Api| format!("[`{}`]({})", used.name, file_name(used));
        self.links("Uses", api.uses.iter().map(|&used| link(&self.model.apis[used])).collect());
        let mut types = api.types.clone();
        types.retain(|&id| self.model.def(id).purpose == Purpose::Declared);
        self.links("Types", types.iter().map(|&id| self.link(id)).collect());
        let link = |Module { name, kind, .. }: &Module| {
            format!("[`{name}`](#{}-{})", kind.keyword(), name.to_lowercase())
        };
        self.links("Modules", api.modules.iter().map(link).collect());

        if !api.constants.is_empty() {
            self.paragraph("## Constants");
        }
        for constant in &api.constants {
            let ty = self.model.written(&constant.ty, self.index);
            self.entry(
                &format!("const {}: {ty} = {}", constant.name, constant.written_value()),
                &constant.about,
                None,
            );
        }
        types.into_iter().for_each(|id| self.declared_type(id));
        for module in &api.modules {
            self.paragraph(format!("## {} `{}`", module.kind.keyword(), module.name));
            if let ModuleKind::Channel(channel) = &module.kind {
                let written = self.model.written_channel(channel, self.index);
                self.paragraph(format!("    channel {}: {written}", module.name));
            }
            self.prose(&documentation(&module.about, None, true));
            module.functions.iter().for_each(|function| self.function("", function));
        }
        for (heading, keyword) in [("## Hooks", "fn"), ("## Events", "event")] {
            let hooks =
                Vec::from_iter(api.hooks.iter().filter(|it| it.signature.keyword() == keyword));
            if !hooks.is_empty() {
                self.paragraph(heading);
            }
            hooks.into_iter().for_each(|hook| self.function_with("@budget", "", hook));
        }
    }

    fn declared_type(&mut self, id: TypeId) {
        let def = self.model.def(id);
        self.paragraph(format!("## {} `{}`", def.kind.keyword(), def.name));
        self.prose(&documentation(&def.about, None, true));
        self.links("Inherits from", self.model.ancestors(id).map(|it| self.link(it)).collect());
        match &def.kind {
            TypeKind::Record(fields) => {
                let typed = |ty: &Type| self.model.written(ty, self.index);
                self.rows(
                    "field | type",
                    fields.iter().map(|it| (&it.name, typed(&it.ty), &it.about)).collect(),
                );
            }
            TypeKind::Variant(cases) => {
                let typed = |ty: &Option<Type>| {
                    ty.as_ref().map_or("nothing".into(), |ty| self.model.written(ty, self.index))
                };
                self.rows(
                    "case | holds",
                    cases.iter().map(|it| (&it.name, typed(&it.payload), &it.about)).collect(),
                );
            }
            TypeKind::Alias(ty) => ty.iter().for_each(|ty| {
                self.paragraph(format!(
                    "    type {} = {}",
                    def.name,
                    self.model.written(ty, self.index)
                ));
            }),
            TypeKind::Enum(members) | TypeKind::Flags(members, _) => {
                self.rows(
                    "member | value",
                    members.iter().map(|it| (&it.name, it.value.to_string(), &it.about)).collect(),
                );
            }
            TypeKind::Class { .. } | TypeKind::Resource { .. } => {}
        }
        for function in &def.functions {
            self.function(if function.has_receiver { "" } else { "static " }, function);
        }
    }

    fn rows(&mut self, head: &str, rows: Vec<(&String, String, &About)>) {
        self.paragraph(format!("| {head} | meaning |"));
        self.code.line("| --- | --- | --- |");
        for (name, detail, about) in rows {
            let meaning = documentation(about, None, true).join(" ").replace('|', r"\|");
            self.code.line(format!("| `{name}` | `{detail}` | {meaning} |"));
        }
    }

    fn function(&mut self, before: &str, function: &Function) {
        self.function_with("@cost", before, function);
    }

    /// `fuel` is the attribute that its `cost` comes from.
    fn function_with(&mut self, fuel: &str, before: &str, function: &Function) {
        let Rules { infallible, cost, .. } = function.rules;
        let cost = if cost > 0 { format!("{fuel}({cost}) ") } else { String::new() };
        let infallible = if infallible { "@infallible " } else { "" };
        let (scoped, keyword) =
            (if function.rules.scoped { "@scoped " } else { "" }, function.signature.keyword());
        let signature = self.model.written_signature(&function.signature, self.index);
        let declaration =
            format!("{infallible}{scoped}{cost}{before}{keyword} {}{signature}", function.name);
        self.paragraph(format!("### `{}`", function.name));
        self.entry(&declaration, &function.about, Some(&function.rules));
        if let Some(id) = function.subscription().unwrap_or(&function.signature).event {
            let name = &self.model.def(id).name;
            self.paragraph(format!(
                "A handler gets the record `{name}`, which has these parameters and `cancelled`."
            ));
        }
        if function.signature.required() < function.signature.params.len() && fuel == "@cost" {
            let options =
                function.options.map(|id| format!(", in the record `{}`", self.model.def(id).name));
            self.paragraph(format!(
                "Outside C++, `{}_with` takes those that have defaults{}.",
                function.name,
                options.unwrap_or_default()
            ));
        }
    }

    /// An indented block is code, whatever it holds.
    fn entry(&mut self, declaration: &str, about: &About, rules: Option<&Rules>) {
        self.paragraph(format!("    {declaration}"));
        self.prose(&documentation(about, rules, true));
    }

    fn link(&self, id: TypeId) -> String {
        let def = self.model.def(id);
        let page = if def.api == self.index {
            String::new()
        } else {
            file_name(&self.model.apis[def.api])
        };
        format!("[`{}`]({page}#{}-{})", def.name, def.kind.keyword(), def.name.to_lowercase())
    }

    fn links(&mut self, label: &str, links: Vec<String>) {
        if !links.is_empty() {
            self.paragraph(format!("{label}: {}.", links.join(", ")));
        }
    }

    /// Doc comments are Markdown. What one leaves open must not swallow the rest of the page.
    fn prose(&mut self, lines: &[String]) {
        self.code.gap();
        let mut fence = None;
        for line in lines {
            let marker = ["```", "~~~"].into_iter().find(|it| line.trim_start().starts_with(it));
            if fence.is_some() || marker.is_some() {
                self.code.line(line);
            } else {
                self.code.line(line.replace("<!--", "&lt;!--"));
            }
            fence = if fence == marker { None } else { fence.or(marker) };
        }
        fence.iter().for_each(|fence| self.code.line(fence));
    }

    fn paragraph(&mut self, line: impl AsRef<str>) {
        self.code.gap();
        self.code.line(line);
    }
}
