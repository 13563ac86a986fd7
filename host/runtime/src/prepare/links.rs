//! A mod's imports of what mods declare, and the services that it provides and the events that it hears.

use std::collections::HashSet;
use std::sync::{LazyLock, Mutex, PoisonError};

use towbar_abi::Descriptor;
use towbar_abi::shared::{CHANNELS_PER_MOD, split_shape};
use towbar_catalog::Problem;

use crate::api::{Entry, Function, compare_types};
use crate::channel::{ChannelInfo, Operation};
use crate::host::call_linked;
use crate::shape::{Kind, Layout, Shape, Signature};

/// Of each mod, as imports and as exports.
pub const LINKS: usize = 1000;
const NAME_BYTES: usize = 256;

/// What a mod's own API has, as another or the same mod's code names it.
pub struct Link {
    pub api: &'static str,
    /// Such as `grid.nearest`, or `agents.fetch`.
    pub name: &'static str,
    pub fingerprint: u32,
    pub shape: Shape,
    /// If it is of a channel.
    pub channel: Option<(ChannelInfo, Operation)>,
}

/// The host's tables and reports want names that last. Each is kept once, however often it is loaded.
fn interned(text: &str) -> &'static str {
    static KNOWN: LazyLock<Mutex<HashSet<&str>>> = LazyLock::new(Mutex::default);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = known.get(text).copied().unwrap_or_else(|| text.to_owned().leak());
    known.insert(kept);
    kept
}

impl Link {
    /// None if the name has no shape, as those of a game's API have not.
    fn parse(api: &str, field: &str) -> Option<Result<(Self, &'static str), Problem>> {
        let (name, fingerprint, text) = split_shape(field)?;
        let fits = api.len() + name.len() <= NAME_BYTES;
        let Some(shape) = Shape::parse(text).filter(|_| fits) else {
            return Some(Err(Problem::new(format!("the name `{api}.{field}` is malformed"))));
        };
        let link =
            Self { api: interned(api), name: interned(name), fingerprint, shape, channel: None };
        Some(Ok((link, interned(text))))
    }

    /// Adds an import to a mod's links, if it is of something that a mod declares.
    pub fn import<G: 'static>(
        links: &mut Vec<Self>,
        (api, field): (&str, &str),
        found_type: Option<&str>,
    ) -> Result<Option<Entry<G>>, Problem> {
        let Some((mut link, shape)) = Self::parse(api, field).transpose()? else { return Ok(None) };
        let what = || format!("import `{api}.{}`", link.name);
        let wanted_type = match (&link.shape.kind, link.name.rsplit_once('.')) {
            (Kind::Function(signature), _) => interned(&signature.import_type(None)),
            (Kind::Event(signature, given), _) => interned(&signature.import_type(Some(*given))),
            (Kind::Channel(_), Some((channel, verb)))
                if let Some((operation, wanted_type)) = Operation::named(verb) =>
            {
                let name = interned(&format!("{api}.{channel}"));
                link.channel = Some((ChannelInfo { name, shape }, operation));
                wanted_type
            }
            _ => {
                return Err(Problem::new(format!("the {} is nothing that a channel does", what())));
            }
        };
        compare_types(found_type, wanted_type, || format!("import `{api}.{}`", link.name))?;
        if links.len() >= LINKS {
            return Err(Problem::new(format!("it imports over {LINKS} functions of other mods")));
        }
        let descriptor = Descriptor::new(link.api, link.name, link.fingerprint, wanted_type);
        let function = Function::tagged(descriptor, call_linked::<G>, links.len());
        links.push(link);
        Ok(Some(Entry::new(&function, 0)))
    }

    /// The function of a service or the handler of an event that a mod exports, if the export is one.
    pub fn export(export: &str, found_type: Option<&str>) -> Result<Option<Self>, Problem> {
        let parsed = export.split_once('.').and_then(|(api, field)| Self::parse(api, field));
        let Some((link, _)) = parsed.transpose()? else { return Ok(None) };
        let what = || format!("hook `{}.{}`", link.api, link.name);
        let Some(signature) = link.signature() else {
            return Err(Problem::new(format!("the {} is not of a service", what())));
        };
        compare_types(found_type, &signature.hook_type(), what)?;
        Ok(Some(link))
    }

    pub fn layout(&self) -> Option<&Layout> {
        match &self.shape.kind {
            Kind::Channel(layout) => Some(layout),
            _ => None,
        }
    }

    pub fn signature(&self) -> Option<&Signature> {
        match &self.shape.kind {
            Kind::Function(signature) | Kind::Event(signature, _) => Some(signature),
            Kind::Channel(_) => None,
        }
    }

    pub fn is_of_event(&self) -> bool {
        matches!(self.shape.kind, Kind::Event(..))
    }

    /// Whether this is the handler of the event that `raise` sends, whatever their types.
    pub fn is_handler_of(&self, raise: &Self) -> bool {
        self.is_of_event()
            && raise.is_of_event()
            && self.api == raise.api
            && raise.name.strip_prefix("send.") == Some(self.name)
    }

    /// `declared` may have gained parameters.
    pub fn agrees_with(&self, declared: &Self) -> bool {
        match (self.signature(), declared.signature()) {
            (Some(own), Some(theirs)) => {
                theirs.extends(declared.fingerprint, (own, self.fingerprint))
            }
            _ => {
                (self.fingerprint, &self.shape.identity)
                    == (declared.fingerprint, &declared.shape.identity)
            }
        }
    }

    /// Each channel takes memory of the host's.
    pub fn check_own_channels(links: &[Self], own_api: &str) -> Result<(), Problem> {
        let own = links.iter().filter(|link| link.api == own_api);
        let names = HashSet::<&str>::from_iter(own.filter_map(|link| Some(link.channel?.0.name)));
        let refusal = || Problem::new(format!("it declares over {CHANNELS_PER_MOD} channels"));
        (names.len() <= CHANNELS_PER_MOD).then_some(()).ok_or_else(refusal)
    }
}
