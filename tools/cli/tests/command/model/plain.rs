//! What a player expects of one mod's data, with no Towbar in it.

/// One version of a mod.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Build {
    pub version: u32,
    /// Whether it traps in its first tick.
    pub is_bad: bool,
}

impl Build {
    /// Versions differ in their script's comments, and every other one in its code.
    pub fn script(self) -> usize {
        self.version as usize / 2 % 2
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    version: u32,
    /// In a field.
    pub coins: u64,
    /// In the mod's own memory.
    pub own: u64,
    /// What its `save` hook last gave, and in which version.
    given: Option<(u64, u32)>,
}

/// All that one game has of one mod.
#[derive(Clone, Debug, Default)]
pub struct Data {
    /// Of each version that has been in the game, the latest first.
    had: Vec<Progress>,
    /// The memory of each of the two scripts.
    pub scripts: [u64; 2],
    pub loaded: Option<Build>,
    pub is_running: bool,
    is_from_save: bool,
}

impl Data {
    pub fn progress(&self) -> Progress {
        self.had[0]
    }

    /// The mod is turned on, turned off or replaced.
    pub fn change_to(&mut self, build: Option<Build>) {
        if self.loaded != build {
            self.hand_in();
            self.loaded = build;
            self.is_running = build.is_some_and(|build| self.start(build.version));
        }
    }

    /// A version goes on from the last one that is not later. A save that has only later data
    /// keeps that, and the mod stays off.
    fn start(&mut self, version: u32) -> bool {
        let fitting = self.had.iter().position(|it| it.version <= version).unwrap_or(0);
        let source = self.had.get(fitting).copied().unwrap_or_default();
        let author = source.given.map_or(source.version, |it| it.1);
        if self.is_from_save && fitting == 0 && author > version {
            return false;
        }
        self.had.retain(|it| it.version != version);
        self.had.insert(0, Progress { version, own: source.given.map_or(0, |it| it.0), ..source });
        self.is_from_save = false;
        true
    }

    fn hand_in(&mut self) {
        if let Some(now) = self.had.first_mut().filter(|_| self.is_running) {
            now.given = Some((now.own, now.version));
        }
    }

    /// A mod's scripts still run in the tick in which it traps.
    pub fn tick(&mut self, traps: bool) {
        let Some(build) = self.loaded.filter(|_| self.is_running) else { return };
        self.is_running = !traps && !build.is_bad;
        if self.is_running {
            self.had[0].coins += 1;
            self.had[0].own += 1;
        }
        self.scripts[build.script()] += 1;
    }

    pub fn save(&mut self) -> Self {
        self.hand_in();
        Self { loaded: None, is_running: false, is_from_save: true, ..self.clone() }
    }
}
