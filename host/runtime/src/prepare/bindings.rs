//! Where each of a mod's links leads in one plan. It leads only to a mod that comes earlier, or to
//! the mod's own channels, so calls between mods have no cycle.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use towbar_abi::shared::api_name;
use towbar_abi::{ErrorKind, Result, Side};
use towbar_catalog::text::{fold, suggestion};
use towbar_catalog::{Manifest, Problem};

use super::links::Link;
use super::{Linked, OwnHook, PreparedMod, values};
use crate::channel::{ChannelInfo, Operation};

#[derive(Clone, Copy)]
pub struct Bound {
    /// The declaring mod's place in the plan.
    pub place: usize,
    pub side: Option<Side>,
    pub target: Target,
}

#[derive(Clone, Copy)]
pub enum Target {
    /// By its position among the provider's own hooks.
    Service(usize),
    Channel(ChannelInfo, Operation),
    /// The mod's own, which it raises.
    Event,
}

/// For each link, where it leads or the refusal that a call gets.
pub type Bindings = Arc<[Result<Bound>]>;

/// The mods that come before the one that is being bound.
pub struct Earlier<'a, G> {
    pub mods: &'a [PreparedMod],
    pub code: &'a [Arc<Linked<G>>],
    /// Their places, by the names of their APIs.
    pub by_api: &'a HashMap<String, Vec<usize>>,
}

impl<G> Earlier<'_, G> {
    /// The APIs whose values have changed since `own` was built, each with the change in words.
    fn changed_values(&self, own: &Linked<G>) -> Result<Vec<(String, String)>, Problem> {
        let mut changed = Vec::new();
        let places = own.values.apis().into_iter().flat_map(|api| self.places_of(api));
        for place in BTreeSet::from_iter(places) {
            let other = &self.mods[place];
            let Some(files) = other.files().filter(|_| other.skipped().is_none()) else { continue };
            let change =
                own.values.first_change(&values::declared(files, &self.code[place].values)?);
            let why = change.map(|change| format!("when it was built, {change}"));
            changed.extend(why.map(|why| (api_name(other.id()), why)));
        }
        Ok(changed)
    }

    fn places_of(&self, api: &str) -> impl Iterator<Item = usize> + use<'_, G> {
        self.by_api.get(api).into_iter().flatten().copied()
    }
}

/// What a required dependency lacks is an error; what an optional one lacks is only a warning.
pub fn bind<G>(
    manifest: &Manifest,
    own: &Linked<G>,
    earlier: &Earlier<'_, G>,
    warnings: &mut Vec<Problem>,
) -> Result<Bindings, Problem> {
    let own_api = api_name(&manifest.id);
    Link::check_own_channels(&own.links, &own_api)?;
    let changed = earlier.changed_values(own)?;
    for (api, why) in &changed {
        let problem =
            Problem::new(why).help(format!("use versions of it and of {api} that belong together"));
        if !manifest.optional_dependencies.iter().any(|(id, _)| api_name(id) == *api) {
            return Err(problem);
        }
        warnings.push(problem);
    }
    for handler in own.hooks.iter().filter_map(OwnHook::link).filter(|it| it.is_of_event()) {
        check_handler(manifest, handler, earlier, warnings)?;
    }
    let bind_one = |link: &Link| {
        if let Some((_, why)) = changed.iter().find(|(api, _)| api == link.api) {
            return Ok(Err(ErrorKind::NotFound.because(why.clone())));
        }
        if link.api == own_api {
            return find(link, own, earlier.mods.len(), true).map(Ok).map_err(Problem::new);
        }
        let is_it = |(id, _): &&(String, _)| api_name(id) == link.api;
        let required = manifest.dependencies.iter().find(is_it);
        let Some((id, range)) = required.or(manifest.optional_dependencies.iter().find(is_it))
        else {
            return Err(not_depended_on(manifest, link));
        };
        let place = earlier.places_of(link.api).find(|&place| {
            let it = &earlier.mods[place];
            fold(it.id()) == fold(id)
                && it.files().is_some_and(|it| range.contains(&it.manifest().version))
        });
        let Some(place) = place else {
            let why = format!("no fitting version of {id} is loaded before {}", manifest.id);
            return Ok(Err(ErrorKind::NotFound.because(why)));
        };
        if earlier.mods[place].files().is_some_and(|files| files.is_stand_in()) {
            return Ok(Err(ErrorKind::WrongSide.because(format!("{id} runs on the server alone"))));
        }
        find(link, &earlier.code[place], place, false).map(Ok).or_else(|why| {
            let problem = Problem::new(&why)
                .help(format!("use versions of it and of {id} that belong together"));
            if required.is_some() {
                return Err(problem);
            }
            warnings.push(problem);
            Ok(Err(ErrorKind::NotFound.because(why)))
        })
    };
    own.links.iter().map(bind_one).collect()
}

fn not_depended_on(manifest: &Manifest, Link { api, name, .. }: &Link) -> Problem {
    let problem = format!("it uses `{api}.{name}`, which is of a mod that it does not depend on");
    manifest.problem(&["dependencies"], problem).help(format!("add \"{api}\" there"))
}

fn other_types(Link { api, name, .. }: &Link) -> String {
    format!("`{api}.{name}` has other types in {api} than this mod was built for")
}

/// A handler of an event that is never raised does no harm.
fn check_handler<G>(
    manifest: &Manifest,
    handler: &Link,
    earlier: &Earlier<'_, G>,
    warnings: &mut Vec<Problem>,
) -> Result<(), Problem> {
    let is_it = |(id, _): &(String, _)| api_name(id) == handler.api;
    let is_required = manifest.dependencies.iter().any(is_it);
    if !is_required && !manifest.optional_dependencies.iter().any(is_it) {
        return Err(not_depended_on(manifest, handler));
    }
    if earlier
        .places_of(handler.api)
        .flat_map(|place| &earlier.code[place].links)
        .any(|raise| handler.is_handler_of(raise) && !handler.agrees_with(raise))
    {
        let problem = Problem::new(other_types(handler))
            .help(format!("use versions of it and of {} that belong together", handler.api));
        if is_required {
            return Err(problem);
        }
        warnings.push(problem);
    }
    Ok(())
}

fn find<G>(link: &Link, declarer: &Linked<G>, place: usize, is_own: bool) -> Result<Bound, String> {
    let Link { api, name, .. } = link;
    let (declared, target) = match link.channel {
        // The declarer's own imports say what a channel is.
        Some((info, operation)) => {
            let own = |it: &'_ Link| it.channel.map(|it| it.0).filter(|it| it.name == info.name);
            let found = declarer.links.iter().find_map(|it| Some((it, own(it)?)));
            let (declared, info) =
                found.ok_or_else(|| format!("{api} has no channel `{}`", info.name))?;
            if !declared.layout().is_some_and(|layout| operation.is_offered(layout, is_own)) {
                return Err(format!("the channel `{}` does not offer `{name}`", info.name));
            }
            (declared, Target::Channel(info, operation))
        }
        None if link.is_of_event() && is_own => {
            return Ok(Bound { place, side: link.shape.side, target: Target::Event });
        }
        None if link.is_of_event() => return Err(format!("only {api} can raise its events")),
        None if is_own => return Err(format!("it calls `{name}`, which is of its own service")),
        None => {
            let provided =
                declarer.hooks.iter().enumerate().filter_map(|(own, it)| Some((own, it.link()?)));
            let provided = provided.filter(|it| !it.1.is_of_event());
            let hook = name.replace('.', "_");
            let (own, declared) =
                provided.clone().find(|it| it.1.name == hook).ok_or_else(|| {
                    // Each of a thousand imports may be compared with them.
                    let names = provided.map(|it| it.1.name).filter(|it| it.len() <= 64).take(100);
                    let similar = suggestion(&hook, names);
                    format!("{api} does not provide `{name}`{similar}")
                })?;
            (declared, Target::Service(own))
        }
    };
    if !link.agrees_with(declared) {
        return Err(other_types(link));
    }
    Ok(Bound { place, side: declared.shape.side, target })
}
