//! Decides where a function pays for its instructions. Each payment takes time too, so a basic
//! block is paid for by an earlier one if it is sure to follow that, or is short.

use wasmparser::Operator;

use super::costs;

/// What a block may pay for code that might not run.
const ADVANCE: u32 = 24;

struct Block {
    cost: u32,
    /// The block that has always run before this one, in the same turn of any loop.
    before: Option<usize>,
}

/// An open `block`, `loop` or `if`.
struct Label {
    payer: usize,
    /// The outermost label that a branch inside it leads to.
    escape: usize,
}

pub struct Charges {
    blocks: Vec<Block>,
    labels: Vec<Label>,
    payer: usize,
}

/// Whether the next instruction may be reached from elsewhere, or not be reached.
/// After a plain jump comes an `end` or an `else`, which ends the block.
pub fn ends_block(operator: &Operator<'_>) -> bool {
    use Operator::*;
    matches!(operator, Loop { .. } | If { .. } | Else | End | BrIf { .. })
}

impl Charges {
    pub fn new() -> Self {
        let (entry, body) = (Block { cost: 0, before: None }, Label { payer: 0, escape: 0 });
        Self { blocks: vec![entry], labels: vec![body], payer: 0 }
    }

    /// Takes the next instruction. A branch copies its label's values, and pays `copying` for that.
    pub fn note(&mut self, operator: &Operator<'_>, copying: u32) {
        use Operator::*;
        let ends = ends_block(operator);
        self.blocks[self.payer].cost += costs::of(operator) + if ends { copying } else { 0 };
        match operator {
            Block { .. } | Loop { .. } | If { .. } => {
                self.labels.push(Label { payer: self.payer, escape: self.labels.len() })
            }
            Br { relative_depth } | BrIf { relative_depth } => self.branch(*relative_depth),
            BrTable { targets } => {
                self.branch(targets.targets().flatten().fold(targets.default(), u32::max))
            }
            Return => self.branch(self.labels.len() as u32 - 1),
            _ => {}
        }
        match operator {
            Loop { .. } => self.begin(costs::LOOP_CHECK, None),
            If { .. } | BrIf { .. } => self.begin(0, Some(self.payer)),
            Else => self.begin(0, self.labels.last().map(|label| label.payer)),
            End => self.close(),
            _ => {}
        }
    }

    fn branch(&mut self, depth: u32) {
        let innermost = self.labels.len() - 1;
        let label = &mut self.labels[innermost];
        label.escape = label.escape.min(innermost - depth as usize);
    }

    fn begin(&mut self, cost: u32, before: Option<usize>) {
        self.payer = self.blocks.len();
        self.blocks.push(Block { cost, before });
    }

    fn close(&mut self) {
        let Some(Label { payer, escape }) = self.labels.pop() else { return };
        let is_always_passed = escape == self.labels.len();
        let Some(outer) = self.labels.last_mut() else { return };
        outer.escape = outer.escape.min(escape);
        self.begin(0, Some(payer));
        if is_always_passed {
            self.payer = payer;
        }
    }

    /// What to pay on entry, and after each instruction that [ends a block](ends_block).
    pub fn finish(mut self) -> Vec<u32> {
        let mut advanced = vec![0; self.blocks.len()];
        for place in (1..self.blocks.len()).rev() {
            let Block { cost, before: Some(before) } = self.blocks[place] else { continue };
            if advanced[before] + cost <= ADVANCE {
                advanced[before] += cost;
                self.blocks[before].cost += cost;
                self.blocks[place].cost = 0;
            }
        }
        self.blocks.into_iter().map(|block| block.cost).collect()
    }
}
