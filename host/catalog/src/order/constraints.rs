//! Which mod must load before which, with every cycle found and taken out.

use std::collections::HashMap;

use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::Manifest;
use crate::text::fold;

/// In order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Required,
    Optional,
    LoadAfter,
    LoadBefore,
}

/// The mod at `first` goes before the one at `then`.
#[derive(Clone, Copy)]
pub struct Link {
    pub first: usize,
    pub then: usize,
    pub reason: Reason,
}

/// Places, each of which goes after the next. The last is the first again.
pub type Cycle = Vec<usize>;

pub struct Constraints {
    /// The first place of each folded id.
    pub places: HashMap<String, usize>,
    /// There is an order that keeps all of these.
    pub kept: Vec<Link>,
    /// The optional links that would close a cycle.
    pub dropped: Vec<(Link, Cycle)>,
    /// The mods in a cycle of required dependencies.
    pub stuck: Vec<(usize, Cycle)>,
}

/// An edge leads from a mod to one that goes before it.
type Graph = DiGraph<(), ()>;

impl Constraints {
    /// A place without a mod takes no part.
    pub fn new(mods: &[Option<(&str, Option<&Manifest>)>]) -> Self {
        let mut places = HashMap::with_capacity(mods.len());
        for (place, (id, _)) in mods.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?))) {
            places.entry(fold(id)).or_insert(place);
        }
        let mut links = Vec::new();
        for (place, manifest) in
            mods.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?.1?)))
        {
            links.extend(wishes(manifest).filter_map(|(id, reason)| {
                let other = *places.get(&fold(id))?;
                let (first, then) =
                    if reason == Reason::LoadBefore { (place, other) } else { (other, place) };
                (first != then || reason == Reason::Required).then_some(Link {
                    first,
                    then,
                    reason,
                })
            }));
        }
        let mut found = Self { places, kept: Vec::new(), dropped: Vec::new(), stuck: Vec::new() };
        if links.iter().all(|link| link.first < link.then) {
            found.kept = links;
        } else {
            found.take_out_required_cycles(mods.len(), &mut links);
            found.break_optional_cycles(mods.len(), links);
        }
        found
    }

    fn take_out_required_cycles(&mut self, count: usize, links: &mut Vec<Link>) {
        let is_required = |link: &&Link| link.reason == Reason::Required;
        let group = groups(&graph(count, links.iter().filter(is_required)));
        let in_cycle =
            |link: &mut Link| is_required(&&*link) && group[link.first] == group[link.then];
        let mut cyclic: Vec<Link> = links.extract_if(.., in_cycle).collect();
        let knots = graph(count, &cyclic);
        cyclic.dedup_by_key(|link| link.then);
        self.stuck
            .extend(cyclic.iter().filter_map(|link| Some((link.then, closed_by(&knots, link)?))));
    }

    fn break_optional_cycles(&mut self, count: usize, links: Vec<Link>) {
        let group = groups(&graph(count, &links));
        let (mut knotted, free): (Vec<_>, _) =
            links.into_iter().partition(|it| group[it.first] == group[it.then]);
        self.kept = free;
        // What the order keeps already wins, so that sorting again changes nothing.
        knotted.sort_by_key(|it| (it.reason != Reason::Required, it.first > it.then, it.reason));
        let mut knots = graph(count, &[]);
        for link in knotted {
            match closed_by(&knots, &link) {
                Some(cycle) => self.dropped.push((link, cycle)),
                None => {
                    knots.add_edge(NodeIndex::new(link.then), NodeIndex::new(link.first), ());
                    self.kept.push(link);
                }
            }
        }
    }
}

impl Link {
    /// The mod whose manifest asks for it, and the mod that it names.
    pub fn author_and_other(&self) -> (usize, usize) {
        if self.reason == Reason::LoadBefore {
            (self.first, self.then)
        } else {
            (self.then, self.first)
        }
    }
}

fn wishes(manifest: &Manifest) -> impl Iterator<Item = (&String, Reason)> {
    let required = manifest.dependencies.iter().map(|it| (&it.0, Reason::Required));
    required
        .chain(manifest.optional_dependencies.iter().map(|it| (&it.0, Reason::Optional)))
        .chain(manifest.load_after.iter().map(|id| (id, Reason::LoadAfter)))
        .chain(manifest.load_before.iter().map(|id| (id, Reason::LoadBefore)))
}

fn graph<'a>(count: usize, links: impl IntoIterator<Item = &'a Link>) -> Graph {
    let mut graph = Graph::new();
    (0..count).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(links.into_iter().map(|link| (link.then as u32, link.first as u32)));
    graph
}

/// A number for each mod, which those that lead to each other share.
fn groups(graph: &Graph) -> Vec<usize> {
    let mut groups = vec![0; graph.node_count()];
    for (number, members) in kosaraju_scc(graph).into_iter().enumerate() {
        members.into_iter().for_each(|member| groups[member.index()] = number);
    }
    groups
}

/// The shortest cycle that a link makes with those in the graph.
fn closed_by(graph: &Graph, link: &Link) -> Option<Cycle> {
    let (_, path) =
        astar(graph, NodeIndex::new(link.first), |it| it.index() == link.then, |_| 1, |_| 0)?;
    Some([link.then].into_iter().chain(path.into_iter().map(NodeIndex::index)).collect())
}
