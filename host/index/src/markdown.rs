//! A README as plain paragraphs. Its HTML stays text, its pictures are their descriptions, and its
//! links are spelt out, so showing one fetches nothing and hides nothing.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

/// More would take a window too long to lay out.
const BLOCKS: usize = 600;

/// A paragraph, or the like.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// How to set it.
    pub kind: BlockKind,
    /// Its words, with no markup.
    pub text: String,
}

/// How a [`Block`] is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// As it is.
    Paragraph,
    /// Larger.
    Heading,
    /// After a bullet.
    Item,
    /// In a fixed width.
    Code,
}

/// The blocks of some Markdown, in order.
pub fn blocks(markdown: &str) -> Vec<Block> {
    let (mut all, mut links) = (Vec::new(), Vec::new());
    let mut open = Block { kind: BlockKind::Paragraph, text: String::new() };
    for event in Parser::new(markdown) {
        let next = match event {
            Event::Start(Tag::Heading { .. }) => BlockKind::Heading,
            Event::Start(Tag::Item) => BlockKind::Item,
            Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) => BlockKind::Code,
            Event::End(
                TagEnd::Heading(_)
                | TagEnd::Item
                | TagEnd::CodeBlock
                | TagEnd::HtmlBlock
                | TagEnd::Paragraph,
            ) => BlockKind::Paragraph,
            inline => {
                match inline {
                    Event::Text(text)
                    | Event::Code(text)
                    | Event::Html(text)
                    | Event::InlineHtml(text) => open.text += &text,
                    Event::SoftBreak => open.text.push(' '),
                    Event::HardBreak => open.text.push('\n'),
                    Event::Start(Tag::Link { dest_url, .. }) => links.push(dest_url),
                    Event::End(TagEnd::Link) => {
                        // One reference can be used over and over.
                        let address = links.pop().filter(|it| {
                            it.contains("://") && it.len() < 200 && !open.text.ends_with(&**it)
                        });
                        open.text.extend(address.map(|it| format!(" ({it})")));
                    }
                    _ => {}
                }
                continue;
            }
        };
        let Block { kind, text } =
            std::mem::replace(&mut open, Block { kind: next, text: String::new() });
        all.extend((!text.trim().is_empty()).then(|| Block { kind, text: text.trim_end().into() }));
    }
    all.truncate(BLOCKS);
    all
}
