//! The class that serves mods' calls, and the function table that it gives the library.

use towbar_abi::Side;
use towbar_idl::growth::Older;

use super::host::{Callee, callees, channels};
use super::layout::TableType;
use super::names::{is_lasting, string, test};
use super::unit::{INTEROP, LIBRARY, Unit};
use crate::case::Case;
use crate::emit::table::{self, handles, served_apis};
use crate::lower::{Group, Import, Param, Passing, Role};
use crate::model::{Rules, Type};

/// Of the table, in one method. A compiler takes very long over a method with thousands.
const STATEMENTS: usize = 200;

/// How mods name a function or a hook.
struct Identity<'a> {
    api: usize,
    name: &'a str,
    fingerprint: u32,
    wasm_type: String,
    rules: &'a Rules,
}

impl<'a> Identity<'a> {
    fn of(api: usize, import: &'a Import) -> Self {
        Self::new(
            api,
            (&import.name, import.fingerprint),
            (import.signature(), &import.older),
            &import.function.rules,
        )
    }

    fn new(
        api: usize,
        (name, fingerprint): (&'a str, u32),
        (signature, older): (String, &[Older]),
        rules: &'a Rules,
    ) -> Self {
        Self { api, name, fingerprint, wasm_type: table::wasm_type(signature, older), rules }
    }
}

impl<'a> Unit<'a> {
    /// Each with its API and its group, in the order of the table.
    fn functions(&self) -> Vec<(usize, &'a Group, &'a Import)> {
        let abi = self.abi;
        let groups = served_apis(abi, self.root)
            .flat_map(|(api, _)| abi.apis[api].groups.iter().map(move |it| (api, it)));
        groups
            .flat_map(|(api, group)| group.imports.iter().map(move |it| (api, group, it)))
            .collect()
    }

    pub fn bindings(&mut self) {
        let (name, game) =
            (self.names.bindings.clone(), self.within(self.root, &self.names.apis[self.root][0]));
        self.open(format!("internal sealed class {name} : {INTEROP}.Bindings"));
        self.code.line(format!(
            "internal static readonly global::System.Lazy<{LIBRARY}.Api> Table = new(Describe);"
        ));
        self.code.line(format!("private readonly {game} game_;"));
        self.code.gap();
        self.code.line(format!("internal {name}({game} game) : base(Table.Value) =>"));
        self.code.line(
            "    game_ = game ?? throw new global::System.ArgumentNullException(nameof(game));",
        );
        self.code.gap();
        self.servers();
        self.objects();
        self.senders();
        self.table();
        self.marshalling();
        self.close();
    }

    fn servers(&mut self) {
        let is_written = |group: &Group, import: &Import| {
            matches!(table::role(group, import), "DECLARED" | "SCOPED")
        };
        let written = Vec::from_iter(
            self.functions().into_iter().enumerate().filter(|(_, it)| is_written(it.1, it.2)),
        );
        let params = format!("{INTEROP}.Place arguments, {INTEROP}.Place result");
        self.open(format!("protected override void Serve(int number, {params})"));
        self.open("switch (number)");
        written.iter().for_each(|(at, _)| {
            self.code.line(format!("case {at}: Serve{at}(arguments, result); break;"))
        });
        self.code.line("default: break;");
        self.close();
        self.close();
        for (at, (api, _, import)) in written {
            let statement = self.served_call(api, import);
            self.open(format!("private void Serve{at}({params})"));
            self.code.line(statement);
            self.close();
        }
    }

    fn served_call(&mut self, api: usize, import: &Import) -> String {
        let mut arguments = Vec::new();
        for (at, param) in import.params.iter().enumerate() {
            let place = format!("arguments.At({}).Target", at * 8);
            arguments.push(match param.passing {
                Passing::Callback => {
                    let class =
                        self.within(self.root, &self.callback_class(api, import, &param.name));
                    format!("{place}.Target.IsNull ? null : new {class}(this, {place})")
                }
                _ => self.read(&param.ty, &place),
            });
        }
        let receiver = match import.function.has_receiver {
            true => arguments.remove(0),
            false => self.game_as(api),
        };
        let member = format!("{receiver}.{}", self.names.member(api, import));
        let call = match (&import.function.property, arguments.first()) {
            (Some(_), Some(value)) => format!("{member} = {value}"),
            (Some(_), None) => member,
            (None, _) => format!("{member}({})", arguments.join(", ")),
        };
        import
            .result
            .as_ref()
            .map_or(format!("{call};"), |result| self.write(&result.ty, "result", &call))
    }

    /// Two APIs may have a function of one name.
    fn game_as(&self, api: usize) -> String {
        format!("(({})game_)", self.within(api, &self.names.apis[api][0]))
    }

    /// What the library asks about the objects of each class.
    fn objects(&mut self) {
        let (model, mut arms) = (self.model, [const { Vec::new() }; 4]);
        for (place, id) in
            handles(self.abi, self.root).enumerate().filter(|it| !model.is_any_object(it.1))
        {
            let (name, game) = (self.named(id), "global::System.IntPtr game, ulong key");
            let callback = match model.base(id) {
                Some(_) => Some((
                    "Test",
                    format!(
                        "byte Test{place}({game}) => Test(game, {}, {place}, key)",
                        self.top(id)
                    ),
                )),
                None if model.is_resource(id) => Some((
                    "Release",
                    format!("void Release{place}({game}) => Release(game, {place}, key)"),
                )),
                None => None,
            };
            if let Some((kind, method)) = callback {
                self.code.line(format!(
                    "[{INTEROP}.MonoPInvokeCallback(typeof({INTEROP}.{kind}Callback))]"
                ));
                self.code.line(format!("private static {method};"));
                self.code.gap();
            }
            let agrees = model.base(id).map(|_| format!(" {{ {}: true }}", test(model, id)));
            arms[0].push(format!(
                "case {place}: return value is {name}{};",
                agrees.unwrap_or_default()
            ));
            if model.base(id).is_none() && model.is_resource(id) {
                arms[1].push(format!("case {place}: (({name})value).Release(); return;"));
            } else if is_lasting(model, id) {
                arms[2].push(format!("case {place}: return (({name})value).LastingKey;"));
                arms[3].push(format!(
                    "case {place}: return {}.{}(key);",
                    self.game_as(model.def(id).api),
                    self.names.finders[&id]
                ));
            }
        }
        let methods = [
            ("bool IsOf(int place, object value)", " false"),
            ("void ReleaseOf(int place, object value)", ""),
            ("ulong KeyOf(int place, object value)", " 0"),
            ("object? Find(int place, ulong key)", " null"),
        ];
        for ((head, otherwise), arms) in methods.into_iter().zip(arms) {
            self.open(format!("protected override {head}"));
            self.open("switch (place)");
            arms.into_iter().for_each(|arm| self.code.line(arm));
            self.code.line(format!("default: return{otherwise};"));
            self.close();
            self.close();
        }
    }

    fn table(&mut self) {
        let mut statements =
            Vec::from_iter(handles(self.abi, self.root).enumerate().map(|(place, id)| {
                let (model, ty) = (self.model, self.types.number(&Type::Named(id)));
                let (name, base) =
                    (string(&model.def(id).name), self.types.places[&model.base(id).unwrap_or(id)]);
                match model.base(id) {
                    Some(_) => format!("AddDerived({name}, {ty}, {base}, Test{place})"),
                    None if model.is_resource(id) => {
                        format!("AddResource({name}, {ty}, Release{place})")
                    }
                    None => format!("AddClass({name}, {ty}, {})", is_lasting(model, id)),
                }
            }));
        for (api, group) in channels(self.abi, self.root) {
            let Some((channel, shape)) = &group.channel else { continue };
            let name = string(&format!("{}.{}", self.model.apis[api].name, group.name));
            let class = channel.class.map_or("null".into(), |id| self.top(id).to_string());
            statements.push(format!("AddChannel({name}, {}, {class})", string(shape)));
        }
        statements.extend(
            callees(self.abi, self.root)
                .into_iter()
                .map(|(api, callee)| self.table_callee(api, callee)),
        );
        statements.extend(
            self.functions()
                .into_iter()
                .map(|(api, group, import)| self.table_function(api, group, import)),
        );
        let values = served_apis(self.abi, self.root).flat_map(|(_, api)| api.values.lines());
        statements.extend(values.map(|line| format!("AddValue({})", string(&line))));
        statements.extend(
            table::source_lines(self.abi, self.root)
                .map(|line| format!("AddSource({})", string(line))),
        );
        statements.extend(
            self.types.all.iter().enumerate().map(|(number, ty)| self.table_type(number, ty)),
        );

        let (game, genre) = (&self.model.apis[self.root], self.model.genre);
        self.open(format!("private static {LIBRARY}.Api Describe()"));
        self.code
            .line(format!("var table = new {INTEROP}.TableBuilder({});", self.types.all.len()));
        (0..statements.len().div_ceil(STATEMENTS))
            .for_each(|part| self.code.line(format!("Describe{part}(table);")));
        self.code.line(format!(
            "return table.Finish({}, {}, {}, {});",
            string(&game.name),
            game.version,
            genre.has_one_side,
            genre.has_no_ticks
        ));
        self.close();
        for (part, statements) in statements.chunks(STATEMENTS).enumerate() {
            self.open(format!("private static void Describe{part}({INTEROP}.TableBuilder table)"));
            statements.iter().for_each(|statement| self.code.line(format!("table.{statement};")));
            self.close();
        }
    }

    fn table_type(
        &self,
        number: usize,
        TableType { ty, kind, size, members }: &TableType,
    ) -> String {
        let head = format!("{number}, {INTEROP}.Kind.{kind}, {size}");
        if let Some(place) = ty
            .as_ref()
            .and_then(|ty| if let Type::Named(id) = ty { self.types.places.get(id) } else { None })
        {
            return format!("SetHandle({head}, {place})");
        }
        let members = members.iter().map(|it| {
            format!(", ({}, {}u, {}u)", it.ty.map_or(-1, |it| it as isize), it.offset, it.padding)
        });
        format!("SetType({head}{})", String::from_iter(members))
    }

    /// The library's `Signature`, as arguments.
    fn signature(
        &self,
        identity: &Identity<'_>,
        result: Option<String>,
        params: Vec<String>,
    ) -> String {
        let Identity { api, name, fingerprint, wasm_type, rules } = identity;
        let side = match rules.side {
            Some(Side::Server) => 1,
            Some(Side::Client) => 2,
            None => 0,
        };
        let [api, name, wasm_type] = [&self.model.apis[*api].name, *name, wasm_type].map(string);
        let capability = rules.capability.as_deref().map_or("null".into(), string);
        format!(
            "new({api}, {name}, {fingerprint:#010x}, {wasm_type}, {side}, {capability}, {}, {}, {}{})",
            rules.cost,
            rules.infallible,
            result.as_deref().unwrap_or("null"),
            String::from_iter(params.iter().map(|param| format!(", {param}"))),
        )
    }

    fn table_param(&mut self, param: &Param) -> String {
        let ty = if param.passing == Passing::Callback {
            -1
        } else {
            self.types.number(&param.ty) as isize
        };
        let (passing, size) = table::passing(param);
        format!("({ty}, {INTEROP}.Passing.{}, {}, {size})", Case::Camel.apply(passing), param.slot)
    }

    fn table_function(&mut self, api: usize, group: &Group, import: &Import) -> String {
        let channel = channels(self.abi, self.root).position(|it| std::ptr::eq(it.1, group));
        let mut described = |param| channel.is_none().then(|| self.table_param(param));
        let result = import.result.as_ref().and_then(&mut described);
        let params = import.params.iter().filter_map(described).collect();
        let gives = import.role == Role::Declared
            && import.result.as_ref().is_some_and(|it| self.abi.contents.of(&it.ty).resources);
        format!(
            "AddFunction({}, {INTEROP}.Role.{}, {gives}, {})",
            self.signature(&Identity::of(api, import), result, params),
            Case::Camel.apply(table::role(group, import)),
            channel.map_or("null".into(), |it| it.to_string()),
        )
    }

    fn table_callee(&mut self, api: usize, callee: Callee<'_>) -> String {
        let (signature, encoded) =
            (callee.signature(), |ty: usize| format!("({ty}, {INTEROP}.Passing.Encoded, 0, 0)"));
        let changes = signature.event.map(|id| self.types.changes_of(id));
        let answer =
            changes.or(signature.result.as_ref().map(|ty| self.types.number(ty))).map(encoded);
        let (identity, params) = match callee {
            Callee::Hook(hook) => (
                Identity::new(
                    api,
                    (&hook.function.name, hook.fingerprint),
                    (hook.signature(), &hook.older),
                    &hook.function.rules,
                ),
                hook.params.iter().map(|param| self.table_param(param)).collect(),
            ),
            Callee::Subscribers(import, _) | Callee::Callback(import, ..) => (
                Identity::of(api, import),
                signature.params.iter().map(|it| encoded(self.types.number(&it.ty))).collect(),
            ),
        };
        format!(
            "AddCallee({}, {})",
            self.signature(&identity, answer, params),
            matches!(callee, Callee::Hook(_))
        )
    }
}
