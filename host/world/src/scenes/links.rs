//! Text in a file that stands for an object. It is tied to an id in the innermost file that has
//! the object, so that each copy of a scene refers to its own.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use towbar::catalog::Problem;
use towbar::catalog::text::suggestion;

use super::template::{Node, ROOT, Template, joined};
use super::weight::require_light;
use crate::fields::{Origin, Value};
use crate::objects::follow_path;

#[doc(hidden)]
#[derive(Debug)]
pub struct Link {
    text: String,
    origin: Origin,
    /// How many parts to take off the id of the object that holds it, and the id to put there.
    bound: Option<(usize, Arc<str>)>,
}

impl Link {
    pub(crate) fn new(text: &str, origin: Origin) -> Arc<Self> {
        Arc::new(Self { text: text.to_owned(), origin, bound: None })
    }

    pub(super) fn depth_in_file(&self) -> usize {
        self.origin.keys.len()
    }

    pub(crate) fn shown(&self) -> &str {
        &self.text
    }

    /// Whether it means an object of its own files, and not one that is looked for in the world.
    pub(crate) fn is_bound(&self) -> bool {
        self.bound.is_some()
    }

    /// The id of its object in the template of the object with the id `holder`, unless it is not in there.
    pub(crate) fn target(&self, holder: &str) -> Option<String> {
        let (parts, id) = self.bound.as_ref()?;
        let outer = (0..*parts).fold(holder, |id, _| id.rsplit_once('/').map_or("", |it| it.0));
        Some(joined(outer, id))
    }

    pub(super) fn problem(&self, holder: &Node, why: &str) -> Problem {
        let problem = self.origin.problem(why);
        if holder.name.is_empty() {
            problem
        } else {
            problem.within(format!("in `{}`", holder.name))
        }
    }
}

pub struct Finder<'t> {
    template: &'t Template,
    by_name: OnceCell<HashMap<&'t str, Vec<usize>>>,
    by_parent: OnceCell<HashMap<(usize, &'t str), usize>>,
}

impl<'t> Finder<'t> {
    pub fn new(template: &'t Template) -> Self {
        Self { template, by_name: OnceCell::new(), by_parent: OnceCell::new() }
    }

    /// The order is that of `Objects::look_up`, but a name that several have is an error.
    pub fn find(&self, text: &str, holder: usize) -> Result<Option<usize>, String> {
        let template = self.template;
        if text.is_empty() || text.starts_with('.') {
            return Ok(self.at_path(holder, text).filter(|_| !text.is_empty()));
        }
        let own_id = &*template.nodes[holder].id;
        let ends = own_id.match_indices('/').map(|(end, _)| end).chain([own_id.len()]);
        let mut ids =
            [""].into_iter().chain(ends.rev().map(|end| &own_id[..end])).map(|it| joined(it, text));
        let by_id = ids.find_map(|id| template.with_id(&id));
        let twin =
            by_id.and_then(|node| template.with_id(&format!("{}~2", template.nodes[node].id)));
        let candidates = match (by_id, twin) {
            (Some(node), Some(twin)) => &[node, twin][..],
            (Some(_), _) => return Ok(by_id),
            _ if text.contains('/') => return Ok(self.at_path(ROOT, text)),
            _ => self.named(text),
        };
        let [one, other, ..] = *candidates else { return Ok(candidates.first().copied()) };
        let [one, other] = [one, other].map(|node| &template.nodes[node].id);
        Err(format!(
            "`{text}` could be `{one}` or `{other}`; give the one that is meant an `id`, and use that"
        ))
    }

    pub fn missing(&self, text: &str) -> String {
        let known = self.template.kept().take(4096).flat_map(|(_, node)| [&*node.id, &*node.name]);
        format!("there is no object `{text}`{}", suggestion(text, known.filter(|it| *it != text)))
    }

    fn named(&self, name: &str) -> &[usize] {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
            self.template
                .kept()
                .for_each(|(place, node)| by_name.entry(&*node.name).or_default().push(place));
            by_name
        });
        by_name.get(name).map_or(&[], |nodes| nodes)
    }

    fn at_path(&self, from: usize, path: &str) -> Option<usize> {
        let child = |at: Option<usize>, name: &str| {
            let by_parent = self.by_parent.get_or_init(|| {
                let keyed = self
                    .template
                    .kept()
                    .filter_map(|(place, it)| Some(((it.parent?, &*it.name), place)));
                // The first of each name is the one that stays.
                Vec::from_iter(keyed).into_iter().rev().collect()
            });
            by_parent.get(&(at?, name)).copied()
        };
        follow_path(Some(from), path, |node| self.template.nodes[node].parent, child)
    }
}

impl Node {
    fn has_loose_links(&self) -> bool {
        let mut found = self.connections.iter().any(|wiring| wiring.target.bound.is_none());
        let mut visit =
            |value: &Value| found |= matches!(value, Value::Link(it) if it.bound.is_none());
        self.rows.values().for_each(|row| Value::walk(row, &mut visit));
        found
    }
}

impl Template {
    /// A link that leads to nothing here is tried again in the scenes around it, and then in the world.
    pub fn bind_links(&mut self, ledger: &towbar::Ledger) -> Result<(), Problem> {
        let (finder, mut bound) = (Finder::new(self), Vec::new());
        let mut bytes = self.bytes;
        for (place, holder) in self.kept().filter(|(_, node)| node.has_loose_links()) {
            let parts = holder.id.split_terminator('/').count();
            let mut bind = |link: &Arc<Link>| -> Result<_, Problem> {
                if link.bound.is_some() {
                    return Ok(link.clone());
                }
                // It is looked for below each part of the id, in each file that places this one.
                bytes += parts * holder.id.len() / 8;
                require_light(ledger, bytes).map_err(|why| link.problem(holder, &why))?;
                let found =
                    finder.find(&link.text, place).map_err(|why| link.problem(holder, &why))?;
                let Some(node) = found else { return Ok(link.clone()) };
                let bound = Some((parts, self.nodes[node].id.clone()));
                Ok(Arc::new(Link { text: link.text.clone(), origin: link.origin.clone(), bound }))
            };
            let mut node = holder.clone();
            for wiring in &mut node.connections {
                wiring.target = bind(&wiring.target)?;
            }
            for (_, row) in node.rows.iter_mut() {
                *row = Value::map_links(row, &mut |link| bind(link).map(Value::Link))?;
            }
            bound.push((place, node));
        }
        bound.into_iter().for_each(|(place, node)| self.nodes[place] = node.into());
        self.bytes = bytes;
        Ok(())
    }
}
