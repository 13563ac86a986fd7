//! `towbar build`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use towbar::Descriptor;
use towbar::catalog::text::Inert;
use towbar::catalog::{ModFiles, Problem, write_atomically};
use towbar_build::{EarlierBuild, Targets, outdated_code};

use super::check::Findings;
use crate::Global;
use crate::company::Company;
use crate::output::{Outcome, Output};

#[derive(Args)]
pub struct Build {
    /// The mod project
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// What to build the code as
    #[arg(long, value_enum, default_value_t = Targets::Wasm)]
    target: Targets,
    /// The folder to put the mod's own folder in [default: DIR/build]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Build without optimisation
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    company: Company,
}

impl Build {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        towbar_build::require_existing(&self.folder)?;
        let (game, finder) = (global.game()?, self.company.finder(global)?);
        let (folder, target, debug) = (self.folder.clone(), self.target, self.debug);
        let build = towbar_build::Build { folder, target, out: self.out, debug };
        let mut earlier = None;
        let built = match ModFiles::open(&self.folder) {
            Ok(project) if project.path() != self.folder => {
                let problem = Problem::new("there is no mod.json").at(self.folder.display());
                Err(problem.help(format!("name the project itself: {}", project.path().display())))
            }
            Ok(project) => {
                earlier = EarlierBuild::keep(&build.folder_of(&project))?;
                build.build(&project, game, &finder)?
            }
            Err(problem) => Err(problem),
        };
        let (folder, mut findings) = match built {
            Ok(folder) => {
                let findings = Findings::of_mod(&folder, Some(&self.folder), game, &finder);
                write_atomically(&folder.join("description.json"), description(&findings))?;
                (folder, findings)
            }
            Err(problem) => {
                (self.folder.clone(), Findings { errors: vec![problem], ..Findings::default() })
            }
        };
        if findings.errors.is_empty() {
            findings.warnings.extend(outdated_code(&self.folder, &folder));
            output.line(format_args!("Built {}", Inert(folder.display())));
        } else if let Some(earlier) = earlier {
            earlier.put_back()?;
        }
        findings.conclude(&folder, output)
    }
}

/// What tools can learn about a mod without running it. The host never reads it.
fn description(findings: &Findings) -> String {
    let names = |descriptors: &[Descriptor]| {
        let mut names: Vec<_> = descriptors
            .iter()
            .map(|it| format!("{}.{}#{:08x}", it.api, it.name, it.fingerprint))
            .collect();
        names.sort();
        names
    };
    let mut description = json!({ "format": 1, "imports": names(&findings.imports), "hooks": names(&findings.hooks) });
    findings.definitions.iter().for_each(|(key, list)| description[key] = list.clone());
    format!("{description:#}\n")
}
