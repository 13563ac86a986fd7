//! The classes through which an engine calls mods: its host, and one for each callback.

use super::interfaces::written;
use super::names::{self, Scope};
use super::unit::{INTEROP, LIBRARY, Unit};
use crate::case::Case;
use crate::emit::table::served_apis;
use crate::lower::{Abi, Group, Hook, Import};
use crate::model::{Field, Signature, Type, TypeId};

/// Something of a mod's that an engine calls. The table has a signature for each, in this order.
#[derive(Clone, Copy)]
pub enum Callee<'a> {
    Hook(&'a Hook),
    /// The event of one object, with the function that subscribes to it.
    Subscribers(&'a Import, &'a Signature),
    Callback(&'a Import, &'a str, &'a Signature),
}

/// Each with its API.
pub fn callees(abi: &Abi, root: usize) -> Vec<(usize, Callee<'_>)> {
    let mut all = Vec::new();
    for (api, _) in served_apis(abi, root) {
        all.extend(abi.apis[api].hooks.iter().map(|hook| (api, Callee::Hook(hook))));
        for group in &abi.apis[api].groups {
            let events = group
                .declared()
                .filter_map(|it| Some(Callee::Subscribers(it, it.function.subscription()?)));
            let callbacks = written(group).flat_map(|import| {
                import
                    .callbacks()
                    .map(move |(param, signature)| Callee::Callback(import, &param.name, signature))
            });
            all.extend(events.chain(callbacks).map(|callee| (api, callee)));
        }
    }
    all
}

/// Each with its API, in the order of the table.
pub fn channels(abi: &Abi, root: usize) -> impl Iterator<Item = (usize, &Group)> {
    let groups = served_apis(abi, root)
        .flat_map(|(api, _)| abi.apis[api].groups.iter().map(move |it| (api, it)));
    groups.filter(|(_, group)| group.channel.is_some())
}

impl<'a> Callee<'a> {
    pub fn signature(self) -> &'a Signature {
        match self {
            Self::Hook(hook) => &hook.function.signature,
            Self::Subscribers(_, signature) | Self::Callback(_, _, signature) => signature,
        }
    }
}

impl Unit<'_> {
    pub fn host(&mut self) {
        let (host, bindings) =
            (self.names.host.clone(), self.within(self.root, &self.names.bindings));
        let (game, all) =
            (self.within(self.root, &self.names.apis[self.root][0]), callees(self.abi, self.root));
        self.summary(&[
            "An instance of each mod, on one side. It stays on the thread that made it.",
        ]);
        self.open(format!("public sealed class {host} : {LIBRARY}.Host"));
        self.code.line(format!("private readonly {bindings} bindings_;"));
        self.code.gap();
        self.summary(&["A host whose mods have not started."]);
        self.code.line(format!(
            "public {host}({LIBRARY}.Side side, {LIBRARY}.Prepared prepared, {game} game)"
        ));
        self.code.line(format!(
            "    : base(side, prepared, new {bindings}(game)) => bindings_ = ({bindings})Bindings;"
        ));
        self.code.gap();
        self.summary(&["All that the game offers its mods, which they are prepared with."]);
        self.code.line(format!("public static {LIBRARY}.Api Api => {bindings}.Table.Value;"));
        let mut scope = Scope::beside([&*host]);
        for (number, &(_, callee)) in all.iter().enumerate() {
            self.code.gap();
            match (callee, callee.signature().event) {
                (_, Some(id)) => {
                    self.summary(&[
                        "Lets the mods change the event. Returns false if one has cancelled it.",
                    ]);
                    self.code.line(format!(
                        "public bool Send(ref {} sent) => bindings_.Send{number}(ref sent);",
                        self.named(id)
                    ));
                }
                (Callee::Hook(hook), None) => self.hook_methods(number, hook, &mut scope),
                _ => {}
            }
        }
        for (number, (_, group)) in channels(self.abi, self.root).enumerate() {
            let Some((channel, _)) = &group.channel else { continue };
            let (item, name) =
                (self.named(channel.item), scope.take(Case::Camel.apply(&group.name) + "Channel"));
            let ty = match channel.class.map(|id| self.named(id)) {
                Some(class) => format!("Slots<{item}, {class}>"),
                None => format!("Ring<{item}>"),
            };
            self.code.gap();
            self.about(&group.about, None);
            self.code.line(format!("public {LIBRARY}.{ty} {name} => bindings_.Get{ty}({number});"));
        }
        self.close();
        for (number, &(api, callee)) in all.iter().enumerate() {
            if let Callee::Callback(import, param, signature) = callee {
                self.callback(number, &self.callback_class(api, import, param), signature);
            }
        }
    }

    /// A method that passes its arguments on to the bindings. `first` is a parameter before the IDL's.
    fn forward(
        &mut self,
        head: &str,
        first: Option<&str>,
        signature: &Signature,
        (callee, answer): (String, &str),
    ) {
        let mut params = Vec::from_iter(
            first.map(String::from).into_iter().chain(self.params(&signature.params)),
        );
        let mut arguments =
            Vec::from_iter([callee].into_iter().chain(signature.params.iter().map(names::param)));
        if let Some(ty) = &signature.result {
            params.extend((answer == "answer_").then(|| format!("out {} answer_", self.spell(ty))));
            arguments.push(format!("out {answer}"));
        }
        self.code.list(&format!("public {head}("), &params, ") =>");
        self.code.line(format!("    bindings_.{};", arguments.join(", ") + ")"));
    }

    fn hook_methods(&mut self, number: usize, hook: &Hook, scope: &mut Scope) {
        let (function, own) = (&hook.function, Case::Camel.apply(&hook.function.name));
        let mut name = |verb: &str| scope.take(format!("{verb}{own}"));
        let through = |way: &str| format!("Call{number}({INTEROP}.Route.{way}");
        let signature = &function.signature;
        let docs = |own: &str| [function.about.docs.clone(), vec![own.to_owned()]].concat();
        if signature.result.is_some() {
            self.summary(&docs(
                "Asks the mod that has this number, and returns whether it has answered.",
            ));
            let head = format!("bool {}", name("Ask"));
            let callee = format!("Ask{number}({INTEROP}.Route.ToMod(mod_)");
            return self.forward(&head, Some("int mod_"), signature, (callee, "answer_"));
        }
        self.summary(&docs("Calls each running mod that has it, and returns how many that was."));
        self.forward(&format!("int {}", name("Emit")), None, signature, (through("ToAll"), ""));
        self.code.gap();
        self.summary(&["The same, once the mod that is calling the game has returned."]);
        self.forward(&format!("void {}", name("Raise")), None, signature, (through("Later"), ""));
    }

    fn callback(&mut self, number: usize, name: &str, signature: &Signature) {
        let bindings = self.within(self.root, &self.names.bindings);
        self.summary(&["A mod's closure. Dispose of it when you have no more use for it."]);
        self.open(format!("public sealed class {name} : {LIBRARY}.Callback"));
        self.code.line(format!("private readonly {bindings} bindings_;"));
        self.code.line(format!("internal {name}({bindings} bindings, {INTEROP}.Place lent) : base(bindings, lent) => bindings_ = bindings;"));
        let verb = if signature.result.is_some() { "Ask" } else { "Call" };
        let through = |verb: &str, way: &str| format!("{verb}{number}({INTEROP}.Route.{way}(this)");
        self.code.gap();
        self.summary(&[
            "Runs it. Returns whether it has answered or, if it has no result, was alive.",
        ]);
        self.forward("bool Invoke", None, signature, (through("Ask", "To"), "answer_"));
        self.code.gap();
        self.summary(&["Runs it once the mod that is calling the game has returned."]);
        self.forward("void Raise", None, signature, (through(verb, "LaterTo"), "_"));
        self.close();
    }

    /// The bindings' own methods for all of that.
    pub fn senders(&mut self) {
        for (number, (_, callee)) in callees(self.abi, self.root).into_iter().enumerate() {
            let signature = callee.signature();
            match (signature.event, &signature.result) {
                (Some(id), _) => self.event_sender(number, id),
                (None, result) => self.sender(number, &signature.params, result.as_ref()),
            }
        }
    }

    fn sender(&mut self, number: usize, fields: &[Field], result: Option<&Type>) {
        let mut params = [vec![format!("{INTEROP}.Route route_")], self.params(fields)].concat();
        if result.is_none() {
            let arguments =
                String::from_iter(fields.iter().map(|it| format!(", {}", names::param(it))));
            self.code.line(format!(
                "internal bool Ask{number}({}) => Call{number}(route_{arguments}) > 0;",
                params.join(", ")
            ));
            self.code.gap();
        }
        params.extend(result.map(|ty| format!("out {} answer_", self.spell(ty))));
        self.open(format!(
            "internal {}{number}({})",
            if result.is_some() { "bool Ask" } else { "int Call" },
            params.join(", ")
        ));
        self.code.line(format!("using var frame_ = Begin({});", fields.len()));
        for (at, field) in fields.iter().enumerate() {
            let place = format!("frame_.Argument({at}, {})", self.types.layout(&field.ty).size);
            let line = self.write(&field.ty, &place, &names::param(field));
            self.code.line(line);
        }
        match result {
            Some(ty) => {
                let (size, read) = (self.types.layout(ty).size, self.read(ty, "place_"));
                self.code.line(format!("var place_ = Allocate({size});"));
                self.code
                    .line(format!("bool hasAnswered_ = frame_.Run({number}, route_, place_) > 0;"));
                self.code.line(format!("answer_ = hasAnswered_ ? {read} : default;"));
                self.code.line("return hasAnswered_;");
            }
            None => self.code.line(format!("return frame_.Run({number}, route_, default);")),
        }
        self.close();
    }

    fn event_sender(&mut self, number: usize, id: TypeId) {
        let record = self.types.number(&Type::Named(id));
        let (size, members) = (self.types.all[record].size, self.types.all[record].members.clone());
        self.open(format!("internal bool Send{number}(ref {} sent)", self.named(id)));
        self.code.line("using var frame = Begin(0);");
        self.code.line(format!("var place = Allocate({size});"));
        self.code.line(format!("Write{record}(place, sent);"));
        self.code.line(format!("bool goesOn = frame.Send({number}, {record}, place);"));
        let named = self.model.fields(id).iter().zip(self.names.parts(self.model, id));
        for (at, ((field, name), member)) in named.zip(members).enumerate() {
            if at == 0 || field.is_mutable {
                let read = self.read(&field.ty, &format!("place.At({})", member.offset));
                self.code.line(format!("sent.{name} = {read};"));
            }
        }
        self.code.line("return goesOn;");
        self.close();
    }
}
