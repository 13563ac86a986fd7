//! Decides which functions count their depth: those that can recurse.

use std::collections::HashMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use wasmparser::FuncType;

use super::{Survey, limits};

/// For each function that the module defines, whether it must count its depth.
pub fn counted_functions(survey: &Survey<'_>) -> Vec<bool> {
    let graph = graph(survey);
    let mut counted = vec![false; graph.node_count()];
    let mut uncounted_depth = vec![0; graph.node_count()];
    // Callees come first.
    for cycle in kosaraju_scc(&graph) {
        let recursive = cycle.len() > 1 || graph.contains_edge(cycle[0], cycle[0]);
        let callees = cycle.iter().flat_map(|&node| graph.neighbors(node));
        let below = callees.map(|callee| uncounted_depth[callee.index()]).max().unwrap_or(0);
        // A long chain of large frames overflows a stack without any recursion.
        let counts = recursive || below + graph[cycle[0]] > limits::UNCOUNTED_DEPTH;
        for node in cycle {
            counted[node.index()] = counts;
            uncounted_depth[node.index()] = if counts { below } else { below + graph[node] };
        }
    }
    counted[survey.imports.len()..survey.function_types.len()].to_vec()
}

/// A node per function, with its weight, and one per type that stands for the tables.
fn graph(survey: &Survey<'_>) -> DiGraph<u64, ()> {
    let mut graph = DiGraph::new();
    for weight in survey.imports.iter().map(|_| 0).chain(survey.bodies.iter().map(|it| it.weight)) {
        graph.add_node(weight.into());
    }
    let mut tables: HashMap<&FuncType, NodeIndex> = HashMap::new();
    for &function in &survey.referenced {
        let table = *tables.entry(survey.type_of(function)).or_insert_with(|| graph.add_node(0));
        graph.add_edge(table, function.into(), ());
    }
    for (body, caller) in survey.bodies.iter().zip(survey.imports.len() as u32..) {
        let indirect =
            body.indirect_calls.iter().filter_map(|&ty| tables.get(&survey.types[ty as usize]));
        for callee in body.calls.iter().map(|&callee| callee.into()).chain(indirect.copied()) {
            graph.add_edge(caller.into(), callee, ());
        }
    }
    graph
}
