//! Spells calls whose arguments mostly have the right type, so that they get past the first check.

use std::collections::BTreeMap;
use std::fmt::Write;

use arbitrary::{Result, Unstructured};
use towbar_abi::form::{Described, Form, Letters, Shape, ShapeType};

use super::{FUNCTIONS, Function};
use crate::editing::FLOATS;

/// Each function's last result lies at its own place below this. The arguments' data follows.
const DATA: usize = 128 << 10;
const RESULT_BYTES: usize = 256;

const WORDS: &str = r#"a b m.a m.b Player Ground Props/Crate Props/Ball Vehicles/Scout Terrain/Hills
    body collider joint transform model vehicle character terrain rusting.script light default
    /mass /kind /size /to /position /scale /velocity /wheels /wheels/0 /shape /a /a/0 .. /
    {} [] null 0 1 -1 1e30 true "a" "fixed" "kinematic" "sphere" "Player" [0,0,0] [1,2,3] [1e6,0,0]
    {"to":"Player"} {"kind":"hinge","articulated":true} {"trigger":true} {"body":{"mass":1}} {"a":1}
    sandbox_res/levels/Field.scene sandbox_res/Pyramid.scene sandbox_res/meshes/Crate.glb
    sandbox_res/meshes/Turbine.glb sandbox_res/sounds/Engine.wav vehicle.mod W log contact_began"#;

#[derive(Default)]
pub struct Arguments {
    imports: BTreeMap<String, String>,
    data: Vec<u8>,
    /// Copies of handles into that data, which must come before the call that is being spelt.
    patches: String,
}

fn identifier(function: &Function) -> String {
    format!("${}", function.descriptor.name)
}

fn result_of(function: &Function) -> usize {
    FUNCTIONS.element_offset(function).unwrap_or(0) * RESULT_BYTES
}

impl Arguments {
    /// What comes before a module's functions.
    pub fn declarations(&self) -> String {
        let imports = String::from_iter(self.imports.values().map(String::as_str));
        let data = String::from_iter(self.data.iter().map(|&byte| match byte {
            b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).into(),
            _ => format!("\\{byte:02x}"),
        }));
        format!("{imports}\n(memory 8) (data (i32.const {DATA}) \"{data}\")")
    }

    pub fn call(
        &mut self,
        function: &Function,
        choices: &mut Unstructured<'_>,
        body: &mut String,
    ) -> Result<()> {
        let (descriptor, mut given) = (&function.descriptor, Vec::new());
        let types = function.shape.split_once('Z').unwrap_or_default().1;
        let (mut letters, owner) = (
            Letters(types.split('R').next().unwrap_or_default().chars()),
            descriptor.name.split(['.', ':']).next(),
        );
        while let Some(passing) = letters.0.next() {
            let all = letters.0.as_str();
            let shape = Shape::read(&mut letters, false).expect("the generator wrote it");
            let values = &all[..all.len() - letters.0.as_str().len() - 1];
            let receiver = owner.filter(|_| given.is_empty());
            given.extend(match (passing, values) {
                ('S', "h" | "l") => vec![self.handle(receiver, choices, body)?],
                ('S', "f") => {
                    vec![format!("(f32.reinterpret_i32 (i32.const {}))", float(choices)?.to_bits())]
                }
                ('S', "d") => vec![format!("(f64.const {})", choices.arbitrary::<i8>()?)],
                ('S', _) => vec![format!("(i32.const {})", integer(choices)?)],
                // A callback.
                ('X', "LcE") => vec![format!("(i64.const {})", choices.arbitrary::<u8>()?)],
                _ => self.in_memory(passing, shape.ty(), choices, body)?,
            });
        }
        let (params, result) = descriptor.signature.split_once(')').unwrap_or_default();
        let (params, result) = (params[1..].replace(',', ""), result.trim_start_matches(" -> "));
        let out = [result_of(function), RESULT_BYTES - 4, result_of(function) + RESULT_BYTES - 4];
        let missing = params.split_whitespace().count() - given.len();
        given.extend(out[..missing].iter().map(|it| format!("(i32.const {it})")));
        let (id, api, name) = (identifier(function), descriptor.api, descriptor.name);
        let import = format!(
            "\n(import \"{api}\" \"{name}\" (func {id} (param {params}) (result {result})))"
        );
        self.imports.insert(id.clone(), import);
        let ending = if result.is_empty() { "" } else { " drop" };
        write!(
            body,
            "\n  {}(call {id} {}){ending}",
            std::mem::take(&mut self.patches),
            given.join(" ")
        )
        .unwrap();
        Ok(())
    }

    /// Mostly what a function of that class or resource gave, which is called first if the choice is so.
    fn handle(
        &mut self,
        of: Option<&str>,
        choices: &mut Unstructured<'_>,
        body: &mut String,
    ) -> Result<String> {
        let gives_one =
            |it: &&Function| ["RFhE", "RFlE", "RILhEE"].iter().any(|end| it.shape.ends_with(end));
        let makers = Vec::from_iter(FUNCTIONS.iter().filter(gives_one));
        let among = |prefix: &str| {
            Vec::from_iter(
                makers.iter().copied().filter(|it| it.descriptor.name.starts_with(prefix)),
            )
        };
        let fitting = match (of.map(among).filter(|it| !it.is_empty()), choices.choose_index(32)?) {
            (_, 31) => return Ok(format!("(i64.const {})", choices.arbitrary::<i64>()?)),
            (_, 30) => {
                return Ok(format!(
                    "(i64.const {})",
                    u64::from(choices.arbitrary::<u8>()? & 0x31) << 56
                        | u64::from(choices.arbitrary::<u8>()? % 8)
                ));
            }
            (Some(own), 0..28) => own,
            (None, 0..16) => among("Object.a"),
            (None, 16..22) => among("Blueprint.spawn"),
            _ => makers.clone(),
        };
        let maker = *choices.choose(&fitting)?;
        if !choices.is_empty() && self.data.len() < DATA && choices.ratio(3, 4)? {
            let waiting = std::mem::take(&mut self.patches);
            self.call(maker, choices, body)?;
            self.patches = waiting;
        }
        Ok(format!("(i64.load (i32.const {}))", result_of(maker)))
    }

    fn in_memory(
        &mut self,
        passing: char,
        ty: ShapeType<'_>,
        choices: &mut Unstructured<'_>,
        body: &mut String,
    ) -> Result<Vec<String>> {
        let (mut bytes, mut handles) = (Vec::new(), Vec::new());
        encode(ty, choices, &mut bytes, &mut handles)?;
        let handles = handles.into_iter().map(|at| Ok((at, self.handle(None, choices, body)?)));
        let (handles, start) = (handles.collect::<Result<Vec<_>>>()?, DATA + self.data.len());
        for (at, handle) in handles {
            self.patches += &format!("(i64.store (i32.const {}) {handle}) ", start + at);
        }
        let mut raw = match (passing, bytes.first_chunk()) {
            ('F', _) => vec![start as u32],
            ('I', Some(&count)) => vec![start as u32 + 4, u32::from_le_bytes(count)],
            _ => vec![start as u32, bytes.len() as u32],
        };
        self.data.extend(bytes);
        if choices.arbitrary::<u8>()? == 255 {
            let at = choices.choose_index(raw.len())?;
            raw[at] = choices.arbitrary::<u32>()? >> choices.choose_index(32)?;
        }
        Ok(raw.iter().map(|it| format!("(i32.const {it})")).collect())
    }
}

fn float(choices: &mut Unstructured<'_>) -> Result<f32> {
    let count = if choices.ratio(3, 4)? { 6 } else { FLOATS.len() };
    choices.choose(&FLOATS[..count]).copied()
}

fn integer(choices: &mut Unstructured<'_>) -> Result<u32> {
    choices.choose(&[0, 1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 127, 1 << 20, u32::MAX]).copied()
}

/// Appends a value of a shape, and notes where it has handles.
fn encode(
    ty: ShapeType<'_>,
    choices: &mut Unstructured<'_>,
    out: &mut Vec<u8>,
    handles: &mut Vec<usize>,
) -> Result<()> {
    match ty.form() {
        Form::Bool => out.push(choices.int_in_range(0..=1)?),
        Form::Integer(1) => out.push(*choices.choose(&[0, 0, 0, 0, 1, 2, 0x3f, 0x80, 0xff])?),
        // An optional handle has that form too.
        Form::Handle | Form::Integer(8) => {
            handles.extend((ty.is_handle() || choices.arbitrary()?).then_some(out.len()));
            out.extend([0; 8]);
        }
        Form::Integer(size) => out.extend(&integer(choices)?.to_le_bytes()[..size.into()]),
        Form::F32 => out.extend(float(choices)?.to_le_bytes()),
        Form::F64 => out.extend(f64::from(float(choices)?).to_le_bytes()),
        Form::Text => {
            let word = match choices.choose_index(16)? {
                0 | 1 => "",
                15 => choices.arbitrary()?,
                _ => choices.choose(&Vec::from_iter(WORDS.split_whitespace()))?,
            };
            out.extend((word.len() as u32).to_le_bytes().iter().chain(word.as_bytes()));
        }
        Form::Option(inner) => {
            let count = choices.int_in_range(0..=1)?;
            out.push(count);
            (0..count).try_for_each(|_| encode(inner, choices, out, handles))?;
        }
        Form::Array(item, count) => {
            (0..count).try_for_each(|_| encode(item, choices, out, handles))?
        }
        form @ (Form::List(first) | Form::Map(first, _)) => {
            let kinds = if matches!(first.form(), Form::Integer(1)) { 8 } else { 5 };
            let count = *choices.choose(&[0_u32, 0, 1, 1, 2, 4, 8, 12][..kinds])?;
            out.extend(count.to_le_bytes());
            for _ in 0..count {
                encode(first, choices, out, handles)?;
                if let Form::Map(_, value) = form {
                    encode(value, choices, out, handles)?;
                }
            }
        }
        Form::Record => {
            for field in ty.fields() {
                encode(field.ty, choices, out, handles)?;
                (0..field.padding)
                    .try_for_each(|_| choices.int_in_range(0..=1).map(|byte| out.push(byte)))?;
            }
        }
        Form::Variant => {
            let case = *choices.choose(&Vec::from_iter(ty.cases()))?;
            out.extend(u64::from(case.tag).to_le_bytes());
            let start = out.len();
            case.payload.into_iter().try_for_each(|it| encode(it, choices, out, handles))?;
            let size = (out.len() - start) as u32;
            out[start - 4..start].copy_from_slice(&size.to_le_bytes());
        }
    }
    Ok(())
}
