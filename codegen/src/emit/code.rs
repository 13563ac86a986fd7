//! Indented text, for languages with braces.

const WIDTH: usize = 100;
const INDENT: &str = "    ";

#[derive(Default)]
pub struct Code {
    text: String,
    depth: usize,
    wants_gap: bool,
    just_opened: bool,
    hugs_last_item: bool,
}

impl Code {
    pub fn without_trailing_commas() -> Self {
        Self { hugs_last_item: true, ..Self::default() }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        if std::mem::take(&mut self.wants_gap) && !self.just_opened && !self.text.is_empty() {
            self.text.push('\n');
        }
        self.just_opened = false;
        self.text.extend(std::iter::repeat_n(INDENT, self.depth));
        self.text.push_str(line.as_ref().trim_end());
        self.text.push('\n');
    }

    /// Asks for an empty line, which is left out at the start and the end of a block.
    pub fn gap(&mut self) {
        self.wants_gap = true;
    }

    pub fn open(&mut self, line: impl AsRef<str>) {
        self.line(line);
        self.indent();
    }

    pub fn indent(&mut self) {
        self.depth += 1;
        self.just_opened = true;
    }

    pub fn dedent(&mut self) {
        self.depth -= 1;
    }

    pub fn close(&mut self, line: impl AsRef<str>) {
        self.dedent();
        self.wants_gap = false;
        self.line(line);
    }

    /// Writes items between `head` and `tail`: on one line if they fit, or else a line each.
    pub fn list(&mut self, head: &str, items: &[String], tail: &str) {
        let line = format!("{head}{}{tail}", items.join(", "));
        if items.is_empty() || self.depth * INDENT.len() + line.len() <= WIDTH {
            return self.line(line);
        }
        self.open(head);
        let hugged = items.split_last().filter(|_| self.hugs_last_item);
        for item in hugged.map_or(items, |(_, others)| others) {
            self.line(format!("{item},"));
        }
        match hugged {
            Some((last, _)) => {
                self.line(format!("{last}{tail}"));
                self.dedent();
            }
            None => self.close(tail.trim_start()),
        }
    }

    pub fn finish(self) -> String {
        self.text
    }
}
