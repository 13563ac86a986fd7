//! An index's web pages. They have no script, and load nothing from another host.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::fs;
use std::path::Path;

use pulldown_cmark_escape::{FmtWriter, escape_html};
use towbar_catalog::text::{file_size, fold};
use towbar_catalog::{About, Problem, sha256};

use crate::format::{Listed, Release};
use crate::offer::place_of_shown;
use crate::{Block, BlockKind, blocks};

const MODS_ON_A_PAGE: usize = 240;

/// A mod's text, as text.
struct Text<'a>(&'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        escape_html(FmtWriter(f), self.0)
    }
}

/// The plain ids are their own names. No hash is such an id, since it has a dot.
fn page_of(id: &str) -> String {
    let id = fold(id);
    let is_plain = id.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it));
    if is_plain {
        format!("mods/{id}.html")
    } else {
        format!("mods/id.{:.24}.html", sha256(id.as_bytes()))
    }
}

fn page_number(number: usize) -> String {
    if number == 1 { "index.html".into() } else { format!("page-{number}.html") }
}

fn shown(listed: &Listed) -> &Release {
    &listed.releases[place_of_shown(&listed.releases)]
}

/// `top` leads from the page to the index's folder.
fn page(title: &str, top: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src 'self'; style-src 'self'\">\n\
         <title>{}</title>\n<link rel=\"stylesheet\" href=\"{top}style.css\">\n<main>\n{body}</main>\n</html>\n",
        Text(title)
    )
}

fn heading(release: &Release, top: &str, level: u8) -> String {
    let name = release.text("name");
    let icon = match release.icon() {
        Some(icon) => {
            format!("<img class=\"icon\" loading=\"lazy\" alt=\"\" src=\"{top}{}\">", icon.path())
        }
        None => {
            format!("<span class=\"icon\">{}</span>", Text(&name[..name.ceil_char_boundary(1)]))
        }
    };
    let facts = [release.text("version"), release.text("author"), release.text("license")];
    let facts = Vec::from_iter(facts.into_iter().filter(|it| !it.is_empty())).join(" · ");
    let tags = String::from_iter(
        release.list("tags").map(|it| format!("<span class=\"tag\">{}</span> ", Text(it))),
    );
    format!(
        "<header>{icon}<div><h{level}>{}</h{level}><small>{}</small></div></header>\n<p>{}</p>\n<div>{tags}</div>\n",
        Text(name),
        Text(&facts),
        Text(release.text("description"))
    )
}

fn front(name: &str, key: &str, mods: &[&Listed], number: usize, pages: usize) -> String {
    let card = |it: &&Listed| {
        format!(
            "<a class=\"card\" href=\"{}\">{}</a>\n",
            page_of(&it.id),
            heading(shown(it), "", 2)
        )
    };
    let link = |it: usize| match it == number {
        true => format!("<b>{it}</b> "),
        false => format!("<a href=\"{}\">{it}</a> ", page_number(it)),
    };
    let body = format!(
        "<h1>{}</h1>\n<p>To get these mods, add this page's address as a source in your game's mod manager, with this key:</p>\n\
         <pre>{key}</pre>\n<section class=\"cards\">\n{}</section>\n<nav>{}</nav>\n",
        Text(name),
        String::from_iter(mods.iter().map(card)),
        String::from_iter((1..=pages).filter(|_| pages > 1).map(link)),
    );
    page(name, "", &body)
}

fn prose(markdown: &str) -> String {
    let element = |Block { kind, text }: Block| match kind {
        BlockKind::Paragraph => format!("<p>{}</p>\n", Text(&text)),
        BlockKind::Heading => format!("<h3>{}</h3>\n", Text(&text)),
        BlockKind::Item => format!("<p class=\"item\">{}</p>\n", Text(&text)),
        BlockKind::Code => format!("<pre>{}</pre>\n", Text(&text)),
    };
    blocks(markdown).into_iter().map(element).collect()
}

fn version_row(id: &str, release: &Release) -> String {
    let (version, zip) = (Text(release.text("version")), release.zip.as_file("zip"));
    let powers =
        release.native.then_some("native code").into_iter().chain(release.list("capabilities"));
    let last = match release.withdrawn() {
        Some(why) => format!("Withdrawn. {}", Text(why)),
        None => {
            format!("<a download=\"{}-{version}.zip\" href=\"../{zip}\">Download</a>", Text(id))
        }
    };
    let (size, powers) = (file_size(release.size()), Vec::from_iter(powers).join(", "));
    format!("<tr><td>{version}<td>{size}<td>{}<td>{last}\n", Text(&powers))
}

fn own_page(folder: &Path, name: &str, listed: &Listed, all: &BTreeMap<String, Listed>) -> String {
    let release = shown(listed);
    let about =
        release.about.as_ref().and_then(|it| fs::read(folder.join(it.as_file("json"))).ok());
    let About { readme, changelog, additions, .. } =
        about.and_then(|it| serde_json::from_slice(&it).ok()).unwrap_or_default();
    let need = |(id, range): (&str, &str)| match all.get(&fold(id)) {
        Some(it) => format!(
            "<p class=\"item\"><a href=\"../{}\">{}</a> {}</p>\n",
            page_of(id),
            Text(shown(it).text("name")),
            Text(range)
        ),
        None => format!("<p class=\"item\">{} {}</p>\n", Text(id), Text(range)),
    };
    let addition = |(kind, names): (String, BTreeSet<String>)| {
        format!(
            "<p><span class=\"kind\">{}</span> {}</p>\n",
            Text(&kind),
            Text(&Vec::from_iter(names).join(", "))
        )
    };
    let rows = String::from_iter(listed.releases.iter().map(|it| version_row(&listed.id, it)));
    let sections = [
        ("About", prose(&readme)),
        ("What it adds", additions.into_iter().map(addition).collect()),
        ("It needs", release.dependencies().map(need).collect()),
        (
            "Versions",
            format!("<table>\n<tr><th>Version<th>Size<th>Capabilities<th>\n{rows}</table>\n"),
        ),
        ("Changes", prose(&changelog)),
    ];
    let sections = sections.into_iter().filter(|it| !it.1.is_empty());
    let pictures = release.screenshots().iter().map(|it| {
        format!("<a href=\"../{0}\"><img alt=\"A screenshot\" src=\"../{0}\"></a>", it.path())
    });
    let body = format!(
        "<nav><a href=\"../index.html\">{}</a></nav>\n{}<section class=\"pictures\">{}</section>\n{}",
        Text(name),
        heading(release, "../", 1),
        String::from_iter(pictures),
        String::from_iter(sections.map(|(title, body)| format!("<h2>{title}</h2>\n{body}"))),
    );
    page(release.text("name"), "../", &body)
}

/// A mod's page is written only if the mod has changed, or the page is missing.
pub fn write(
    folder: &Path,
    (name, key): (&str, &str),
    all: &BTreeMap<String, Listed>,
    changed: &BTreeSet<String>,
) -> Result<(), Problem> {
    let write = |path: &str, text: &str| {
        fs::write(folder.join(path), text).map_err(Problem::cannot("write", &folder.join(path)))
    };
    fs::create_dir_all(folder.join("mods")).map_err(Problem::cannot("write to", folder))?;
    for (_, listed) in
        all.iter().filter(|(id, _)| changed.contains(*id) || !folder.join(page_of(id)).exists())
    {
        write(&page_of(&listed.id), &own_page(folder, name, listed, all))?;
    }
    let mut offered = Vec::from_iter(all.values().filter(|it| shown(it).withdrawn.is_none()));
    offered.sort_by_cached_key(|it| fold(shown(it).text("name")));
    let pages = offered.len().div_ceil(MODS_ON_A_PAGE).max(1);
    for number in 1..=pages {
        let mods = offered.chunks(MODS_ON_A_PAGE).nth(number - 1).unwrap_or_default();
        write(&page_number(number), &front(name, key, mods, number, pages))?;
    }
    // Its owner may have a look of their own.
    if folder.join("style.css").exists() {
        Ok(())
    } else {
        write("style.css", include_str!("style.css"))
    }
}
