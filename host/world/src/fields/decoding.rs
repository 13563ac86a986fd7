//! Makes values of what the walker finds in a mod's or a server's bytes, and checks each as a file's is.

use towbar::glue::Handled;
use towbar::{Call, Error, ErrorKind, Result};
use towbar_abi::Reader;
use towbar_abi::form::{Visitor, walk};

use super::bytes::Encoded;
use super::value::{ROW_BYTES, VALUE_BYTES, holds_more_than};
use super::{Kind, Links, Member, Reading, Row, Type, Value};
use crate::idl::Asset;
use crate::{Object, World};

/// More would not fit in a row.
pub const ITEMS: u32 = 16_384;

/// Whose bytes they are, which says what their objects and assets stand for.
pub enum Sender<'a, 'c> {
    /// There can be none.
    Defaults,
    Mod(&'a World, &'a mut Call<'c>),
    Server(&'a mut World),
}

/// Reads values, and goes on past a refused one, so that the rows after it can still be found.
pub struct Decoder<'a, 'c> {
    pub input: Reader<'a>,
    builder: Builder<'a, 'c>,
}

struct Builder<'a, 'c> {
    sender: Sender<'a, 'c>,
    /// Those that are whole, until what holds them is too.
    values: Vec<Value>,
    floats: [f32; 4],
    refusal: Option<Error>,
    /// Of all that it has read, and the most. One byte can stand for a value.
    weight: usize,
    most: usize,
}

#[derive(Clone, Copy)]
struct Spot<'t> {
    name: &'t str,
    /// Where its parts begin among the values.
    start: usize,
    case: usize,
}

impl<'a, 'c> Decoder<'a, 'c> {
    pub fn new(bytes: &'a [u8], sender: Sender<'a, 'c>) -> Self {
        let (values, floats, refusal, weight) = Default::default();
        Self {
            input: Reader::new(bytes),
            builder: Builder { sender, values, floats, refusal, weight, most: ROW_BYTES },
        }
    }

    /// For more than one row.
    pub fn up_to(mut self, most: usize) -> Self {
        self.builder.most = most;
        self
    }

    /// The first reason, since the last time, not to use what was read.
    pub fn verdict(&mut self) -> Result {
        self.builder.refusal.take().map_or(Ok(()), Err)
    }

    /// Passes over a value if its bytes are these. No value's bytes begin with another's.
    #[inline]
    pub fn skip(&mut self, bytes: &[u8]) -> bool {
        self.input.rest().starts_with(bytes) && self.input.take(bytes.len()).is_ok()
    }

    /// A row that is all of the input.
    pub fn whole_row(mut self, members: &[Member]) -> Result<Row> {
        let row: Row =
            members.iter().map(|it| self.value(&it.name, &it.ty)).collect::<Result<_>>()?;
        self.input.finish()?;
        self.verdict()?;
        Value::check_size(&row)
            .map_err(|why| ErrorKind::InvalidArgument.because(format!("the row {why}")))?;
        Ok(row)
    }

    pub fn value(&mut self, name: &str, ty: &Type) -> Result<Value> {
        let encoded = Encoded {
            ty: Some(ty),
            is_for_client: matches!(self.builder.sender, Sender::Server(_)),
        };
        walk(encoded, &mut self.input, &mut self.builder, Spot { name, start: 0, case: 0 })?;
        Ok(self.builder.values.pop().unwrap_or(Value::Nothing))
    }
}

impl Builder<'_, '_> {
    /// An error is the rest of a sentence.
    #[inline]
    fn add(
        &mut self,
        ty: Encoded<'_>,
        Spot { name, .. }: Spot<'_>,
        value: Result<Value, String>,
    ) -> Result {
        let Some(ty) = ty.ty else { return Ok(()) };
        self.weight += value.as_ref().map_or(VALUE_BYTES, Value::own_weight);
        if self.weight > self.most {
            let why = holds_more_than(self.most);
            return Err(ErrorKind::InvalidArgument.because(format!("with `{name}`, it {why}")));
        }
        let value =
            value.and_then(|value| ty.check(&value).map(|()| value)).unwrap_or_else(|why| {
                let refusal = || ErrorKind::InvalidArgument.because(format!("`{name}` {why}"));
                self.refusal.get_or_insert_with(refusal);
                ty.zero()
            });
        self.values.push(value);
        Ok(())
    }

    fn handled(&mut self, kind: &Kind, handle: u64) -> Result<Value, String> {
        if handle == 0 {
            return Ok(Value::Nothing);
        }
        let (world, call) = match &mut self.sender {
            Sender::Defaults => return Err("must be empty by default".into()),
            Sender::Server(_) => return Ok(Value::Object(Object(handle - 1))),
            Sender::Mod(world, call) => (world, call),
        };
        let unusable = |error: Error| format!("cannot be set, since {error}");
        match kind {
            Kind::Asset(type_name) => {
                let asset = call.resolve(Asset::kind(), handle).map(Asset);
                asset.and_then(|asset| world.asset_as_value(asset, type_name)).map_err(unusable)
            }
            _ if let Some(link) = world.objects.link_for_stand_in(handle) => Ok(link),
            _ => Ok(Value::Object(Object(call.resolve(Object::kind(), handle).map_err(unusable)?))),
        }
    }
}

impl<'t> Visitor<Encoded<'t>> for Builder<'_, '_> {
    type Place = Spot<'t>;

    #[inline]
    fn scalar(&mut self, ty: Encoded<'t>, spot: Spot<'t>, bytes: &[u8]) -> Result {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let value = match ty.kind() {
            Some(Kind::Boolean) => Ok(Value::Boolean(bits == 1)),
            Some(Kind::Integer) => Ok(Value::Integer(bits as i64)),
            Some(Kind::Choice(names)) => {
                let name = names.get(bits as usize).map(|name| Value::Text(name.as_str().into()));
                name.ok_or_else(|| format!("has no choice number {}", bits as i32))
            }
            Some(kind @ (Kind::Object | Kind::Asset(_))) => self.handled(kind, bits),
            _ => Ok(Value::Float(f32::from_bits(bits as u32))),
        };
        self.add(ty, spot, value)
    }

    fn handle(&mut self, ty: Encoded<'t>, spot: Spot<'t>, handle: u64) -> Result {
        self.scalar(ty, spot, &handle.to_le_bytes())
    }

    fn text(&mut self, ty: Encoded<'t>, spot: Spot<'t>, text: &str) -> Result {
        let value = match (ty.ty, &mut self.sender) {
            (Some(asset @ Type { kind: Kind::Asset(_), .. }), Sender::Server(world)) => {
                let json = serde_json::from_str(text).map_err(|cause| cause.to_string())?;
                let mut reading = Reading::new(world, None, spot.name, Links::Now(None));
                Ok(reading
                    .value(asset, &Value::Nothing, &Value::Nothing, &json)
                    .map_err(|it| it.summary())?)
            }
            _ => Ok(Value::Text(text.into())),
        };
        self.add(ty, spot, value)
    }

    fn open(
        &mut self,
        ty: Encoded<'t>,
        Spot { name, .. }: Spot<'t>,
        number: usize,
    ) -> Result<Spot<'t>> {
        if matches!(ty.kind(), Some(Kind::List(_) | Kind::Map(_))) && number > ITEMS as usize {
            return Err(
                ErrorKind::InvalidArgument.because(format!("`{name}` has more than {ITEMS} items"))
            );
        }
        Ok(Spot { name, start: self.values.len(), case: number })
    }

    fn part(&mut self, ty: Encoded<'t>, within: Spot<'t>, number: usize) -> Spot<'t> {
        let Some(Kind::Record(members, _)) = ty.kind() else { return within };
        Spot { name: &members[number].name, ..within }
    }

    fn plain(&mut self, item: Encoded<'t>, _: Spot<'t>, bytes: &[u8], _: bool) -> bool {
        if item.ty.is_none() {
            let parts = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes);
            self.floats.iter_mut().zip(parts).for_each(|(own, part)| *own = part);
        }
        item.ty.is_none()
    }

    fn close(&mut self, ty: Encoded<'t>, spot: Spot<'t>) -> Result {
        let [x, y, z, _] = self.floats;
        let value = match ty.kind() {
            Some(Kind::Optional(_)) if self.values.len() > spot.start => return Ok(()),
            Some(Kind::Vector | Kind::Angles) => Value::Vector([x, y, z]),
            // What C gives a field that its initializer leaves out.
            Some(Kind::Rotation) if self.floats == [0.0; 4] => {
                Value::Rotation([0.0, 0.0, 0.0, 1.0])
            }
            Some(Kind::Rotation) => Value::Rotation(self.floats),
            Some(Kind::List(_) | Kind::Map(_)) => {
                Value::List(self.values.drain(spot.start..).collect())
            }
            Some(Kind::Record(..)) => Value::Record(self.values.drain(spot.start..).collect()),
            Some(Kind::Variant(cases)) if let Some(payload) = self.values.pop() => {
                self.weight += VALUE_BYTES + cases[spot.case].name.len();
                cases[spot.case].case(payload)
            }
            _ => Value::Nothing,
        };
        self.add(ty, spot, Ok(value))
    }

    fn unknown_case(&mut self, ty: Encoded<'t>, spot: Spot<'t>, tag: u32, _: &[u8]) -> Result {
        self.add(ty, spot, Err(format!("has no case number {tag}")))
    }
}

/// Without bytes, each is zero.
pub fn decode_defaults(members: &[Member], bytes: &[u8]) -> Result<Row> {
    if bytes.is_empty() {
        return Ok(members.iter().map(|member| member.ty.zero()).collect());
    }
    Decoder::new(bytes, Sender::Defaults).whole_row(members)
}
