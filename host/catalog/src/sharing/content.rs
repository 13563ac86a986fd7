//! What two players' copies of a mod must have in common.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use towbar_abi::Side;

use crate::pack::INDEX;
use crate::text::fold;
use crate::{Command, Manifest, ModFiles, Problem, Setting, SettingKind, VersionRange, sha256};

impl ModFiles {
    /// What a client needs beside its manifest and its packs. A script has no bindings, so it reads
    /// the IDL files of mods as it runs.
    pub(crate) fn shared_code(&self) -> Result<Vec<(String, Vec<u8>)>, Problem> {
        let named = self.wasm().into_iter().chain(self.idl());
        let named = named.map(|file| Ok((file.name().to_owned(), file.read()?)));
        named.chain(self.scripts()?.into_iter().map(|it| Ok((it.path, it.bytes)))).collect()
    }

    /// A hash of its manifest as that is read, its wasm or scripts and its packs' entries. Native libraries,
    /// which differ by system, are not in it, and nor is how the files are typed, packed or zipped.
    pub fn content_sha256(&self) -> Result<String, Problem> {
        let mut entries = BTreeMap::new();
        for pack in self.packs()? {
            // A pack that was unzipped still has its index.
            for (path, _) in pack.entries().filter(|(path, _)| fold(path) != INDEX) {
                entries.insert(fold(&format!("{}/{path}", pack.name())), pack.sha256_of(path)?);
            }
        }
        let of_code = |bytes: &[u8]| {
            if bytes.starts_with(b"\0asm") {
                return sha256(bytes);
            }
            sha256(Vec::from_iter(encoding_rs::UTF_8.decode(bytes).0.lines()).join("\n").as_bytes())
        };
        if self.script().is_some() {
            entries.extend(self.shared_code()?.iter().map(|(path, it)| (fold(path), of_code(it))));
        }
        let wasm = self.wasm().map(|file| file.read()).transpose()?.map(|bytes| of_code(&bytes));
        Ok(sha256(json!([meaning(self.manifest()), wasm, entries]).to_string().as_bytes()))
    }
}

/// The order of keys and of lists has no part in it.
fn meaning(it: &Manifest) -> Value {
    let set = |all: &[String]| BTreeSet::from_iter(all.iter().map(|it| fold(it)));
    let ranges = |all: &[(String, VersionRange)]| {
        let range =
            |(id, range): &(String, VersionRange)| (fold(id), range.to_string().replace(' ', ""));
        BTreeMap::from_iter(all.iter().map(range))
    };
    let setting = |Setting { name, label, description, kind, default, is_per_player }: &Setting| {
        let values = match kind {
            SettingKind::Bool => json!("bool"),
            SettingKind::Integer(min, max) => json!(["integer", min, max]),
            SettingKind::Float(min, max) => json!(["float", min, max]),
            SettingKind::Choice(choices) => json!(["choice", choices]),
            SettingKind::Text => json!("text"),
            SettingKind::Colour => json!("colour"),
            SettingKind::Key => json!("key"),
        };
        let mut parts = vec![json!(label), json!(description), values, default.to_json()];
        // The store's folders are named by this hash, so that of a mod with no such setting must stay.
        parts.extend(is_per_player.then(|| json!("per_player")));
        (name.clone(), parts)
    };
    let relations = [&it.dependencies, &it.optional_dependencies, &it.conflicts];
    let lists = [&it.load_after, &it.load_before, &it.capabilities];
    let sides = [Side::Server, Side::Client].map(|side| it.sides.contains(&side));
    let command = |it: &Command| {
        let arguments = it.arguments.iter().map(|it| (setting(&it.declared), it.is_required));
        (it.name.clone(), json!([it.help, it.is_for_everyone, Vec::from_iter(arguments)]))
    };
    let commands = BTreeMap::from_iter(it.commands.iter().map(command));
    let mut parts = json!([
        [fold(&it.id), fold(&it.name), it.version.in_full()],
        [&it.author, &it.url, &it.description, &it.game.as_deref().map(fold)],
        relations.map(|all| ranges(all)),
        lists.map(|all| set(all)),
        sides,
        (it.env_version, it.fuel, it.memory_mib),
        BTreeMap::from_iter(it.settings.iter().map(setting)),
    ]);
    // So must that of a mod with no commands.
    if let Some(parts) = parts.as_array_mut().filter(|_| !commands.is_empty()) {
        parts.push(json!(commands));
    }
    parts
}
