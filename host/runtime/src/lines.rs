//! The files and lines of a wasm mod's own code. `towbar build` boils them down from DWARF, so a
//! mod stays small, names no folder of its author's, and no host parses DWARF. `docs/abi.md` has the format.

#![allow(missing_docs, reason = "it serves the build tool, and is no stable API")]

use std::collections::HashMap;
use std::hash::Hash;

use serde::{Deserialize, Serialize};
use wasmparser::{Operator, Parser, Payload};

use crate::backend::wasm::{FRAMES_SHOWN, NAME_BYTES};

/// The custom section that holds them.
pub const SECTION: &str = "towbar.lines.1";

/// One function of the source, and a line in it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Frame {
    pub function: String,
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Lines {
    texts: Vec<String>,
    /// Each is the functions that were inlined at a place, innermost first: a name, a file and a line.
    stacks: Vec<Vec<[u32; 3]>>,
    /// Those that have any of the mod's own code, in order.
    pub(crate) functions: Vec<FunctionLines>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct FunctionLines {
    /// Among those that the module defines.
    pub place: u32,
    /// From each of these instructions on, the stack with that number holds. 0 is none, and 1 the first.
    pub sites: Vec<(u32, u32)>,
    /// The number of a stack whose last function stands for the whole of this one.
    own: u32,
}

/// An instruction at which a fault can come about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Site {
    Call,
    /// It may trap, or begins a loop.
    Trap,
    /// The same, but it is so common that noting its line takes time.
    Access,
}

impl Site {
    pub(crate) fn of(operator: &Operator<'_>) -> Option<Self> {
        use Operator::*;
        macro_rules! has_memarg {
            ($(@$proposal:ident $name:ident $({ $($field:ident: $ty:ty),* })? => $visit:ident ($($arity:tt)*))*) => {
                match operator {
                    $(Operator::$name { .. } => false $($(|| stringify!($field) == "memarg")*)?,)*
                    _ => false,
                }
            };
        }
        match operator {
            Call { .. } | CallIndirect { .. } => Some(Self::Call),
            Unreachable | Loop { .. } | MemoryGrow { .. } => Some(Self::Trap),
            I32DivS | I32DivU | I32RemS | I32RemU | I64DivS | I64DivU | I64RemS | I64RemU => {
                Some(Self::Trap)
            }
            I32TruncF32S | I32TruncF32U | I32TruncF64S | I32TruncF64U => Some(Self::Trap),
            I64TruncF32S | I64TruncF32U | I64TruncF64S | I64TruncF64U => Some(Self::Trap),
            MemoryCopy { .. } | MemoryFill { .. } => Some(Self::Access),
            _ => wasmparser::for_each_operator!(has_memarg).then_some(Self::Access),
        }
    }
}

/// Gives each new value the next number.
fn number_of<T: Clone + Eq + Hash>(known: &mut HashMap<T, u32>, all: &mut Vec<T>, value: T) -> u32 {
    *known.entry(value.clone()).or_insert_with(|| (all.push(value), all.len() as u32 - 1).1)
}

impl Lines {
    /// `frames_at` gives the mod's own functions at an offset in the code section, innermost first.
    pub fn of(
        module: &[u8],
        mut frames_at: impl FnMut(u64) -> Vec<Frame>,
    ) -> Result<Self, wasmparser::BinaryReaderError> {
        let (mut lines, mut texts, mut stacks) = (Self::default(), HashMap::new(), HashMap::new());
        let (mut start, mut places) = (0, 0..);
        for payload in Parser::new(0).parse_all(module) {
            let body = match payload? {
                Payload::CodeSectionEntry(body) => body,
                Payload::CodeSectionStart { range, .. } => {
                    start = range.start;
                    continue;
                }
                _ => continue,
            };
            let (mut sites, mut counts) = (Vec::<(u32, u32)>::new(), Vec::<(u32, u32, u32)>::new());
            for (step, place) in body.get_operators_reader()?.into_iter_with_offsets().zip(0..) {
                let (operator, offset) = step?;
                let Some(_) = Site::of(&operator) else { continue };
                let mut text = |text| number_of(&mut texts, &mut lines.texts, text);
                let frames = frames_at((offset - start) as u64).into_iter();
                let stack =
                    Vec::from_iter(frames.map(|it| [text(it.function), text(it.file), it.line]));
                let outermost = stack.last().map(|frame| frame[0]);
                let number =
                    outermost.map_or(0, |_| 1 + number_of(&mut stacks, &mut lines.stacks, stack));
                sites.extend(
                    (sites.last().map_or(0, |it| it.1) != number).then_some((place, number)),
                );
                match (outermost, counts.iter_mut().find(|it| Some(it.1) == outermost)) {
                    (_, Some(known)) => known.0 += 1,
                    (Some(name), None) => counts.push((1, name, number)),
                    (None, None) => {}
                }
            }
            // Glue may have several of the mod's functions inlined. It goes by the largest.
            let place = places.next().unwrap_or_default();
            let own = counts.into_iter().max().map(|(.., own)| FunctionLines { place, sites, own });
            lines.functions.extend(own);
        }
        Ok(lines)
    }

    /// The name of the mod's own function at an instruction of a function that the module defines.
    pub fn frame_at(&self, function: u32, instruction: u32) -> Option<String> {
        let own = &self.functions[self.rank_of(function as usize)?];
        self.stack(own.stack_at(instruction)).next()
    }

    pub fn encoding(&self) -> Vec<u8> {
        postcard::to_stdvec(self).unwrap_or_default()
    }

    /// They are only a help in reports, so a damaged section is no error.
    pub(crate) fn read(bytes: &[u8]) -> Option<Self> {
        let lines = postcard::from_bytes::<Self>(bytes).ok()?;
        lines.functions.is_sorted_by(|one, other| one.place < other.place).then_some(lines)
    }

    /// Without what only the gate needs.
    pub(crate) fn for_reports(&self) -> Self {
        let bare = |it: &FunctionLines| FunctionLines { sites: Vec::new(), ..*it };
        Self { functions: self.functions.iter().map(bare).collect(), ..self.clone() }
    }

    /// Where one of the module's functions is among those that have lines.
    pub(crate) fn rank_of(&self, place: usize) -> Option<usize> {
        self.functions.binary_search_by_key(&place, |it| it.place as usize).ok()
    }

    fn text(&self, number: u32) -> &str {
        let text = self.texts.get(number as usize).map_or("", |it| it);
        &text[..text.floor_char_boundary(NAME_BYTES / 2)]
    }

    fn frames(&self, number: u32) -> &[[u32; 3]] {
        number.checked_sub(1).and_then(|it| self.stacks.get(it as usize)).map_or(&[], |it| it)
    }

    /// As a report has them.
    pub(crate) fn stack(&self, number: u32) -> impl Iterator<Item = String> {
        self.frames(number).iter().take(FRAMES_SHOWN).map(|&[function, file, line]| match line {
            0 => format!("{} ({})", self.text(function), self.text(file)),
            _ => format!("{} ({}:{line})", self.text(function), self.text(file)),
        })
    }

    /// The name and the file of a function that has lines.
    pub(crate) fn title(&self, rank: usize) -> String {
        let [function, file, _] =
            self.frames(self.functions[rank].own).last().unwrap_or(&[u32::MAX; 3]);
        format!("{} ({})", self.text(*function), self.text(*file))
    }
}

impl FunctionLines {
    pub fn stack_at(&self, instruction: u32) -> u32 {
        let before = self.sites.partition_point(|site| site.0 <= instruction);
        before.checked_sub(1).map_or(0, |last| self.sites[last].1)
    }
}
