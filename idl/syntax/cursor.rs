//! Walks the tokens for the parser: names, literals, and getting back on track after an error.

use super::lexer::{Kind, Token};
use super::tree::{Literal, LiteralKind, Name};
use crate::diagnostics::{Diagnostics, Span};

/// A syntax error that has been reported.
pub struct Reported;

pub type Parsed<T> = Result<T, Reported>;

pub struct Cursor<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    pub errors: &'a mut Diagnostics,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: Vec<Token<'a>>, errors: &'a mut Diagnostics) -> Self {
        Self { tokens, at: 0, errors }
    }

    pub fn peek(&self) -> &Token<'a> {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> &Token<'a> {
        &self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    pub fn position(&self) -> usize {
        self.at
    }

    pub fn last_span(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }

    pub fn at_end(&self) -> bool {
        self.peek().kind == Kind::End
    }

    pub fn at(&self, text: &str) -> bool {
        self.peek().text == text
    }

    pub fn advance(&mut self) {
        self.at += usize::from(!self.at_end());
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// Takes the mark that ends an entry. One that is missing at the end of a line or a block
    /// is reported there, and parsing goes on as if it were present.
    pub fn terminator(&mut self, mark: &str) -> Parsed<()> {
        if self.at(mark) || !(self.peek().starts_line || self.at("}")) {
            return self.expect(mark);
        }
        let last = self.last_span();
        self.errors.error(Span { start: last.end, ..last }, format!("expected `{mark}`"));
        Ok(())
    }

    pub fn expected(&mut self, what: &str) -> Reported {
        let found = match self.peek().kind {
            Kind::End => "the end of the file".to_owned(),
            _ => format!("`{}`", self.peek().text),
        };
        self.errors.error(self.peek().span, format!("expected {what}, found {found}"));
        Reported
    }

    pub fn name(&mut self) -> Parsed<Name> {
        let token = self.peek();
        if token.kind != Kind::Word {
            return Err(self.expected("a name"));
        }
        let name = Name { text: token.text.to_owned(), span: token.span };
        self.advance();
        Ok(name)
    }

    pub fn literal(&mut self) -> Parsed<Literal> {
        let first = self.peek().span;
        let negative = self.eat("-");
        let (text, span) = (self.peek().text, first.to(self.peek().span));
        let kind = match self.peek().kind {
            Kind::Number => number(text, negative).ok_or("this is not a number that the IDL has"),
            Kind::Text if !negative => unescape(text).ok_or(r#"the escapes are \n, \t, \" and \\"#),
            Kind::Word if !negative => Ok(LiteralKind::Word(text.to_owned())),
            _ => return Err(self.expected("a value")),
        };
        self.advance();
        kind.map(|kind| Literal { kind, span }).map_err(|problem| {
            self.errors.error(span, problem);
            Reported
        })
    }

    /// Skips the rest of each bracket and brace that was opened since `start`, as far as its line goes.
    pub fn close_brackets_since(&mut self, start: usize) {
        let nesting = |token: &Token| match token.text {
            "{" | "[" => 1,
            "}" | "]" => -1,
            _ => 0,
        };
        let mut depth: i32 = self.tokens[start..self.at].iter().map(nesting).sum();
        let mut count = 0;
        while !self.ahead(count).starts_line && self.ahead(count).kind != Kind::End {
            depth += nesting(self.ahead(count));
            count += 1;
            if depth <= 0 {
                break;
            }
        }
        if depth == 0 && count > 1 {
            self.at += count;
        }
    }

    /// Skips tokens, and whole blocks, until `stop` holds or the enclosing block ends.
    pub fn skip_until(&mut self, stop: impl Fn(&Self) -> bool) {
        let mut depth = 0usize;
        while !self.at_end() && !(depth == 0 && (self.at("}") || stop(self))) {
            depth = depth + usize::from(self.at("{")) - usize::from(self.at("}"));
            self.advance();
        }
    }
}

fn number(text: &str, negative: bool) -> Option<LiteralKind> {
    let digits = text.replace('_', "");
    let sign: i8 = if negative { -1 } else { 1 };
    let integer = match digits.strip_prefix("0x") {
        Some(hex) => i128::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    match integer {
        Ok(value) => Some(LiteralKind::Integer(value * i128::from(sign))),
        Err(_) => digits.parse().ok().map(|value: f64| LiteralKind::Float(value * f64::from(sign))),
    }
}

fn unescape(quoted: &str) -> Option<LiteralKind> {
    let mut chars = quoted[1..quoted.len() - 1].chars();
    let mut text = String::new();
    while let Some(c) = chars.next() {
        text.push(match (c == '\\').then(|| chars.next()).flatten() {
            None => c,
            Some('n') => '\n',
            Some('t') => '\t',
            Some(same @ ('"' | '\\')) => same,
            Some(_) => return None,
        });
    }
    Some(LiteralKind::Text(text))
}
