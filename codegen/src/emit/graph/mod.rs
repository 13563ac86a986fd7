//! A game's APIs as an interpreter reads them while it runs: nodes of one form, which name each
//! other by number. It asks for each node as it first needs it, so an API's size costs a script nothing.

#![allow(missing_docs, reason = "it serves the host, and is no stable API")]

mod node;
mod types;

use std::collections::{BTreeMap, HashMap};

use super::script_names::{Names, Reserved};
use crate::lower::{Abi, Group, Import, Param, Passing, Role};
use crate::model::{Field, Lasting, Origin, Signature, Type, TypeId};
pub use node::{Flag, Kind, Node, Part, Way};

/// The number that stands for no node.
pub const NONE: u32 = 0;

/// The node whose members are the globals.
pub const GLOBALS: u32 = 1;

pub struct Graph {
    pub nodes: Vec<Node>,
    /// What each name stands for, by the number of the node that it is a member of.
    pub members: HashMap<u32, HashMap<String, u32>>,
    /// Each function's node has its place among these.
    pub imports: Vec<Imported>,
    pub hooks: Vec<Exported>,
    /// Each class that has no base, by its name in the IDL.
    pub top_classes: HashMap<String, u32>,
}

pub struct Imported {
    pub api: String,
    /// As a module would import it.
    pub field: String,
    /// The global that it is a member of.
    pub owner: String,
    /// Whether a mod declares it.
    pub is_of_mod: bool,
}

pub struct Exported {
    pub api: String,
    /// As a script calls it.
    pub name: String,
    /// As a module would export it.
    pub export: String,
    pub node: u32,
    /// Whether it is a function of the script's own service.
    pub is_service: bool,
    /// Whether it is for an event of another mod.
    pub is_of_dependency: bool,
}

struct Builder<'a> {
    abi: &'a Abi,
    names: &'a Names<'a>,
    graph: Graph,
    declared: HashMap<TypeId, u32>,
    /// Types that have no name, by what they are made of.
    unnamed: HashMap<Node, u32>,
    /// By the class at the top of a line, and by name: each method, with the class that has it.
    methods: BTreeMap<(TypeId, String), Vec<(TypeId, u32)>>,
    /// The function that tests for each derived class.
    tests: HashMap<TypeId, u32>,
}

impl Graph {
    pub(crate) fn new(abi: &Abi, root: usize, reserved: &Reserved) -> Self {
        let (members, imports, hooks, top_classes) = Default::default();
        let nodes = vec![Node::new(Kind::Module, ""); 2];
        let (declared, unnamed, methods, tests) = Default::default();
        let mut builder = Builder {
            abi,
            names: &Names::new(abi, root, reserved),
            graph: Self { nodes, members, imports, hooks, top_classes },
            declared,
            unnamed,
            methods,
            tests,
        };
        (0..=root).for_each(|api| builder.api(api));
        builder.gather_methods();
        builder.graph
    }
}

impl<'a> Builder<'a> {
    fn add(&mut self, node: Node) -> u32 {
        self.graph.nodes.push(node);
        self.graph.nodes.len() as u32 - 1
    }

    fn add_member(&mut self, scope: u32, name: &str, node: u32) {
        self.graph.members.entry(scope).or_default().insert(name.to_owned(), node);
    }

    fn api(&mut self, place: usize) {
        let (api, lowered) = (&self.abi.model.apis[place], &self.abi.apis[place]);
        for constant in &api.constants {
            let bytes =
                self.abi.layouts.typed(&constant.ty, &self.abi.model).encoding(&constant.value);
            let value = Part { bytes, ..Part::new("", self.ty(&constant.ty)) };
            let node = self.add(Node::new(Kind::Constant, "").with([value]));
            self.add_member(GLOBALS, self.names.global(place, &constant.name), node);
        }
        // The module `abi` is the interpreter's own.
        for group in lowered.groups.iter().filter(|it| place > 0 || it.name != "abi") {
            self.group(place, group);
        }
        for hook in &lowered.hooks {
            let (signature, name) = (&hook.function.signature, self.names.hook(place, hook));
            let mut node = self.handler(name, signature);
            for (part, param) in node.parts.iter_mut().zip(&hook.params) {
                (part.way, part.number) = (way(param.passing).0, param.slot as u64);
            }
            node.number = hook.size_slot.map_or(0, |slot| slot as u32 + 1);
            let node = self.add(node);
            self.graph.hooks.push(Exported {
                api: api.name.clone(),
                name: name.to_owned(),
                export: hook.export(),
                node,
                is_service: api.origin == Origin::Own,
                is_of_dependency: api.origin == Origin::Dependency,
            });
        }
    }

    fn group(&mut self, api: usize, group: &'a Group) {
        let name = self.names.global(api, &group.name);
        let scope = match (group.ty, &group.channel) {
            (Some(id), _) => self.ty(&Type::Named(id)),
            (None, Some((channel, _))) => {
                let item = Part::new("", self.ty(&Type::Named(channel.item)));
                self.add(Node::new(Kind::Channel, name).with([item]))
            }
            (None, None) => self.add(Node::new(Kind::Module, name)),
        };
        // The second is for the interpreter, and is the same whatever other APIs there are.
        for name in [name, &format!("{}.{}", self.abi.model.apis[api].name, group.name)] {
            self.add_member(GLOBALS, name, scope);
        }
        for import in group.imports.iter().filter(|it| it.role != Role::Retain) {
            let function = self.function(api, group, import);
            let name = match import.role {
                Role::Declared => self.names.function(group, &import.function.name),
                _ => import.function.name.clone(),
            };
            if let Some(id) = group.ty {
                self.note_role(id, import, &name, function);
            }
            if import.role != Role::Release {
                self.add_member(scope, &name, function);
            }
        }
    }

    /// Tells a class of the functions that the interpreter calls on its own.
    fn note_role(&mut self, id: TypeId, import: &Import, name: &str, function: u32) {
        let model = &self.abi.model;
        let is_of_world = model.apis[model.def(id).api].built_in;
        let role = match (import.role, import.function.lasting, &*import.name) {
            (Role::Cast, ..) => return self.tests.extend([(id, function)]),
            (Role::Release, ..) => "release",
            (_, Some(Lasting::Id), _) => "id",
            (_, Some(Lasting::WithId), _) => "with_id",
            (.., "Object.id") if is_of_world => "id",
            (.., "Object.with_id") if is_of_world => "with_id",
            _ => "",
        };
        let class = self.declared[&id] as usize;
        self.graph.nodes[class].parts.extend((!role.is_empty()).then(|| Part::new(role, function)));
        if import.role == Role::Declared && import.function.has_receiver {
            self.methods.entry((model.root(id), name.to_owned())).or_default().push((id, function));
        }
    }

    /// An object has one value in a script, whatever class it was given as. So it has the methods of
    /// its whole line, and where several classes have one name, the first that it belongs to has its way.
    fn gather_methods(&mut self) {
        for ((top, name), mut all) in std::mem::take(&mut self.methods) {
            all.sort_by_key(|&(id, _)| std::cmp::Reverse(self.abi.model.ancestors(id).count()));
            let choice = |&(id, function): &(TypeId, u32)| Part {
                number: self.tests.get(&id).map_or(NONE, |it| *it).into(),
                ..Part::new("", function)
            };
            let method = match all[..] {
                [(_, only)] => only,
                _ => self.add(Node::new(Kind::Choice, &name).with(all.iter().map(choice))),
            };
            let parts = &self.graph.nodes[self.declared[&top] as usize].parts;
            let methods = parts.iter().find(|it| it.name == "methods").map_or(NONE, |it| it.node);
            self.add_member(methods, &name, method);
        }
    }

    fn function(&mut self, api: usize, group: &'a Group, import: &Import) -> u32 {
        let (declarer, rules) = (&self.abi.model.apis[api], &import.function.rules);
        let mut node = Node::new(Kind::Function, &import.name);
        node.number = self.graph.imports.len() as u32;
        node.flags = Flag::all([
            (Flag::Infallible, rules.infallible),
            (Flag::Scoped, rules.scoped),
            (Flag::Cast, import.role == Role::Cast),
        ]);
        let receivers = import.params.len() - import.function.signature.params.len();
        let declared = import.function.signature.params.iter().map(Some);
        let declared = std::iter::repeat_n(None, receivers).chain(declared);
        for (param, field) in import.params.iter().zip(declared) {
            let mut part = self.passed(param, field.map_or("self", |it| &it.name));
            if let Some(default) = field.and_then(|it| it.default.as_ref()) {
                part.bytes = self.abi.layouts.typed(&param.ty, &self.abi.model).encoding(default);
                part.flags = Flag::Optional as u32;
            }
            node.parts.push(part);
        }
        if let Some(result) = &import.result {
            node.parts.push(self.passed(result, "the result"));
            node.flags |= Flag::Returns as u32;
        }
        self.graph.imports.push(Imported {
            api: declarer.name.clone(),
            field: import.field(),
            owner: self.names.global(api, &group.name).to_owned(),
            is_of_mod: declarer.origin != Origin::Game,
        });
        self.add(node)
    }

    fn passed(&mut self, param: &Param, name: &str) -> Part {
        let (way, size) = way(param.passing);
        Part { way, number: size.into(), ..Part::new(&self.names.member(name), self.ty(&param.ty)) }
    }

    /// A hook or a callback, with all of its arguments encoded.
    fn handler(&mut self, name: &str, signature: &Signature) -> Node {
        let mut node = Node::new(Kind::Handler, name);
        for Field { name, ty, is_mutable, .. } in &signature.params {
            let flags = Flag::all([(Flag::Mutable, *is_mutable)]);
            node.parts.push(Part { flags, ..Part::new(&self.names.member(name), self.ty(ty)) });
        }
        let result = signature.result.as_ref().filter(|_| signature.event.is_none());
        node.parts.extend(result.map(|ty| Part::new("the result", self.ty(ty))));
        node.flags = Flag::all([
            (Flag::Returns, result.is_some()),
            (Flag::Event, signature.event.is_some()),
        ]);
        node
    }
}

/// With the size of a flat value, or of one item.
fn way(passing: Passing) -> (Way, u32) {
    match passing {
        Passing::Slot(_) => (Way::Slot, 0),
        Passing::Flat { size } => (Way::Flat, size),
        Passing::Text | Passing::Bytes => (Way::Text, 1),
        Passing::Array { item_size } => (Way::Items, item_size),
        Passing::Lent { item_size } => (Way::Lent, item_size),
        Passing::Encoded => (Way::Encoded, 0),
        Passing::Callback => (Way::Callback, 0),
    }
}
