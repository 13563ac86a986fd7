//! Keeps nulls out of active element segments, where WAMR takes each for function 0.

use std::collections::BTreeMap;

use wasm_encoder::reencode::Reencode;
use wasm_encoder::{ConstExpr, ElementSection, Elements};
use wasmparser::{Element, ElementItems, ElementKind, Operator};

use super::rewrite::{Rewriter, Rewritten};

/// An active segment of functions: its table, its first slot, and what it puts in each.
type Filling = (u32, u32, Vec<Option<u32>>);

fn filling(element: &Element<'_>) -> Option<Filling> {
    let ElementKind::Active { table_index, offset_expr } = &element.kind else { return None };
    let first =
        |expression: &wasmparser::ConstExpr<'_>| match expression.get_operators_reader().read() {
            Ok(Operator::I32Const { value }) => Some(value as u32),
            Ok(Operator::RefFunc { function_index }) => Some(function_index),
            _ => None,
        };
    let items = match element.items.clone() {
        ElementItems::Functions(all) => all.into_iter().map(Result::ok).collect(),
        ElementItems::Expressions(_, all) => all.into_iter().map(|it| first(&it.ok()?)).collect(),
    };
    Some((table_index.unwrap_or(0), first(offset_expr)?, items))
}

/// If there is such a null, each active segment keeps only its number and its check of bounds.
/// What the tables hold after them all comes in new segments.
pub fn rewrite(rewriter: &mut Rewriter<'_>, section: &mut ElementSection) -> Rewritten<()> {
    let elements = &rewriter.survey.elements;
    let has_null = elements.iter().filter_map(filling).any(|(.., items)| items.contains(&None));
    let mut slots = BTreeMap::new();
    for element in elements {
        let Some((table, first, items)) = filling(element).filter(|_| has_null) else {
            rewriter.parse_element(section, element.clone())?;
            continue;
        };
        let ty = match element.items {
            ElementItems::Expressions(ty, _) => rewriter.ref_type(ty)?,
            ElementItems::Functions(_) => wasm_encoder::RefType::FUNCREF,
        };
        let end = first.saturating_add(items.len() as u32);
        section.active(
            Some(table),
            &ConstExpr::i32_const(end as i32),
            Elements::Expressions(ty, [][..].into()),
        );
        slots.extend((first..end).map(|slot| (table, slot)).zip(items));
    }
    let filled = Vec::from_iter(slots.into_iter().filter_map(|(slot, item)| Some((slot, item?))));
    for run in filled.chunk_by(|(one, _), (next, _)| (one.0, one.1 + 1) == *next) {
        let functions =
            run.iter().map(|it| rewriter.function_index(it.1)).collect::<Rewritten<Vec<_>>>()?;
        let (table, first) = run[0].0;
        section.active(
            Some(table),
            &ConstExpr::i32_const(first as i32),
            Elements::Functions(functions.into()),
        );
    }
    Ok(())
}
