//! Checks the layout that a mod declares, and makes a schema of it.

use std::collections::BTreeSet;

use towbar::{Error, ErrorKind, Result};

use super::decoding::decode_defaults;
use super::{Kind, Member, Schema, Type, Value};
use crate::idl::{Field, FieldType, Layout, Migration};

pub const FIELDS: usize = 64;
const FIELDS_IN_ALL: usize = 512;
const CHOICES: usize = 256;
const MIGRATIONS: usize = 256;
const NESTING: usize = 8;
const NAME_LENGTH: usize = 64;
const ABOUT_BYTES: usize = 1024;

fn invalid(message: String) -> Error {
    ErrorKind::InvalidArgument.because(message)
}

/// Refuses what could not stand after the `.` of a full name.
pub fn require_name(name: &str) -> Result {
    let is_name = (1..=NAME_LENGTH).contains(&name.len())
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    is_name.then_some(()).ok_or_else(|| {
        invalid(format!("`{name}` is not a name of up to {NAME_LENGTH} letters, digits and `_`"))
    })
}

impl Schema {
    pub fn declared(mod_id: &str, layout: Layout) -> Result<Self> {
        let Layout { name, about, fields, defaults, migrations } = layout;
        require_name(&name)?;
        if fields.len() > FIELDS_IN_ALL {
            return Err(invalid(format!("`{name}` has more than {FIELDS_IN_ALL} fields in all")));
        }
        let mut declared = Declared { mod_id, owner: &name, rest: fields.into_iter() };
        let members = declared.members(None, 0)?;
        let defaults = decode_defaults(&members, &defaults)?;
        let mut migrations = shortened(&name, &members, &migrations)?;
        migrations.sort_by(|one, other| one.from.cmp(&other.from));
        let about = clipped(about);
        Ok(Self { name: format!("{mod_id}.{name}"), about, members, defaults, migrations })
    }

    /// About how many bytes it takes.
    pub fn weight(&self) -> usize {
        weigh_group(&self.members, &self.defaults)
    }
}

fn weigh_group(members: &[Member], defaults: &[Value]) -> usize {
    let weigh =
        |it: &Member| size_of::<Member>() + it.unit.len() + it.about.len() + weigh_type(&it.ty);
    Value::weigh(defaults) + members.iter().map(weigh).sum::<usize>()
}

fn weigh_type(ty: &Type) -> usize {
    match &ty.kind {
        Kind::List(inner) | Kind::Optional(inner) | Kind::Map(inner) => weigh_type(inner),
        Kind::Variant(cases) => weigh_group(cases, &[]),
        Kind::Record(members, defaults) => weigh_group(members, defaults),
        Kind::Choice(names) => names.iter().map(|name| size_of::<String>() + name.len()).sum(),
        _ => 0,
    }
}

struct Declared<'a> {
    mod_id: &'a str,
    owner: &'a str,
    rest: std::vec::IntoIter<Field>,
}

impl Declared<'_> {
    fn members(&mut self, count: Option<u32>, depth: usize) -> Result<Vec<Member>> {
        let mut members: Vec<Member> = Vec::new();
        while count.map_or(self.rest.len() > 0, |count| members.len() < count as usize) {
            let field = self.next()?;
            require_name(&field.name)?;
            if members.iter().any(|member| member.name == field.name) {
                return Err(invalid(format!("`{}` has two fields of the same name", self.owner)));
            }
            if members.len() == FIELDS {
                return Err(invalid(format!("a component has at most {FIELDS} fields")));
            }
            let ty = self.ty(&field, depth)?;
            let Field { name, unit, about, replicated: is_replicated, unreliable, .. } = field;
            let (unit, about) = (clipped(unit), clipped(about));
            let (is_unreliable, is_read_only) = (unreliable && is_replicated, false);
            members.push(Member {
                name,
                ty,
                unit,
                about,
                is_replicated,
                is_unreliable,
                is_read_only,
            });
        }
        Ok(members)
    }

    fn next(&mut self) -> Result<Field> {
        self.rest.next().ok_or_else(|| invalid(format!("the fields of `{}` end early", self.owner)))
    }

    fn ty(&mut self, field: &Field, depth: usize) -> Result<Type> {
        let owner = self.owner;
        let refuse = |why: &str| Err(invalid(format!("`{owner}.{}` {why}", field.name)));
        if depth > NESTING {
            return refuse(&format!("nests more than {NESTING} deep"));
        }
        let (min, max) = (field.min.unwrap_or(f64::MIN), field.max.unwrap_or(f64::MAX));
        if !(min.is_finite() && max.is_finite() && min <= max) {
            return refuse("has a range with nothing in it");
        }
        let mut inner = || self.next().and_then(|it| self.ty(&it, depth + 1)).map(Box::new);
        let kind = match field.kind {
            FieldType::Boolean => Kind::Boolean,
            FieldType::Integer => Kind::Integer,
            FieldType::Float => Kind::Float,
            FieldType::Text => Kind::Text,
            FieldType::Vector => Kind::Vector,
            FieldType::Rotation => Kind::Rotation,
            FieldType::Object => Kind::Object,
            FieldType::Sequence => Kind::List(inner()?),
            FieldType::Optional => match inner()? {
                it if matches!(it.kind, Kind::Optional(_) | Kind::Object | Kind::Asset(_)) => {
                    return refuse("is an option of what may already be empty");
                }
                it => Kind::Optional(it),
            },
            FieldType::Choice => {
                field.choices.iter().try_for_each(|name| require_name(name))?;
                let distinct =
                    BTreeSet::from_iter(field.choices.iter().map(|it| it.to_lowercase()));
                if !(1..=CHOICES).contains(&distinct.len()) || distinct.len() < field.choices.len()
                {
                    return refuse(&format!("needs 1 to {CHOICES} different choices"));
                }
                Kind::Choice(field.choices.clone())
            }
            FieldType::Asset => {
                let split = field.asset_type.rsplit_once('.');
                let (mod_id, name) = split.unwrap_or((self.mod_id, &field.asset_type));
                require_name(name)?;
                Kind::Asset(clipped(format!("{mod_id}.{name}")))
            }
            FieldType::Map => match inner()? {
                entry if entry.is_entry() => Kind::Map(entry),
                _ => return refuse("is a map, whose keys must be texts, integers or choices"),
            },
            FieldType::Variant => {
                let cases = self.members(Some(field.members), depth + 1)?;
                if cases.is_empty()
                    || BTreeSet::from_iter(cases.iter().map(|it| it.name.to_lowercase())).len()
                        < cases.len()
                {
                    return refuse(&format!("needs 1 to {FIELDS} different cases"));
                }
                Kind::Variant(cases)
            }
            FieldType::Nothing => Kind::Record(Vec::new(), [].into()),
            FieldType::Group if field.members == 0 => return refuse("is a group of nothing"),
            FieldType::Group => {
                let members = self.members(Some(field.members), depth + 1)?;
                let defaults = decode_defaults(&members, &field.defaults)?;
                Kind::Record(members, defaults)
            }
            other => return refuse(&format!("is of a type that this game lacks, {other:?}")),
        };
        let holds_nothing = match &kind {
            Kind::List(inner) | Kind::Optional(inner) => inner.is_nothing(),
            Kind::Record(members, _) => members.iter().any(|it| it.ty.is_nothing()),
            _ => false,
        };
        let mut ty = Type::of(kind);
        if holds_nothing || depth == 0 && ty.is_nothing() {
            return refuse("holds nothing, which only a case of a variant may");
        }
        ty.limit(field.min, field.max);
        Ok(ty)
    }
}

/// Each leads straight to a field or to nothing, however often that was renamed.
fn shortened(owner: &str, members: &[Member], given: &[Migration]) -> Result<Vec<Migration>> {
    if given.len() > MIGRATIONS {
        return Err(invalid(format!("`{owner}` has more than {MIGRATIONS} migrations")));
    }
    let is_field = |name: &str| members.iter().any(|member| member.name == name);
    let shorten = |Migration { from, to }: &Migration| {
        require_name(from)?;
        if is_field(from) {
            return Err(invalid(format!("`{owner}` migrates `{from}`, which is still a field")));
        }
        let next = |name: &&String| given.iter().find(|it| it.from == **name).map(|it| &it.to);
        let mut later = std::iter::successors(Some(to), next).take(given.len());
        let to = later.find(|name| name.is_empty() || is_field(name)).ok_or_else(|| {
            invalid(format!("`{owner}` migrates `{from}` to `{to}`, which is not a field"))
        })?;
        Ok(Migration { from: from.clone(), to: to.clone() })
    };
    given.iter().map(shorten).collect()
}

fn clipped(mut text: String) -> String {
    text.truncate(text.floor_char_boundary(ABOUT_BYTES));
    text.shrink_to_fit();
    text
}
