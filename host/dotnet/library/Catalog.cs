using System;
using System.Collections.Generic;
using Towbar.Interop;

namespace Towbar
{
    /// <summary>The player's mods and profiles, in a game's home folder. One thread uses it at a time.</summary>
    /// <remarks>A change that is refused throws a <see cref="TowbarException"/>, and changes nothing.</remarks>
    public sealed unsafe partial class Catalog : IDisposable
    {
        private readonly tb_catalog raw;

        /// <summary>Opens a home, and makes it if it is not there. A broken mod or profile is no error here.</summary>
        public Catalog(string home) : this(Native.tb_catalog_open(home)) { }

        private Catalog(tb_catalog raw) => this.raw = Native.Made(raw);

        /// <summary>What to tell a player before <see cref="Allow"/>.</summary>
        public static string NativeWarning => Native.Text(Native.tb_native_warning());

        /// <summary>The name of the active profile.</summary>
        public string ActiveProfile => Kept(Native.Text(Native.tb_catalog_active_profile(raw)));

        /// <summary>What runs wasm in the active profile: <c>wamr</c>, <c>auto</c> or <c>wasmtime</c>.</summary>
        public string Runtime
        {
            get => Kept(Native.Text(Native.tb_catalog_runtime(raw)));
            set => Native.Check(Native.tb_catalog_set_runtime(raw, value));
        }

        /// <summary>Opens the home that the <c>towbar</c> command uses for a game.</summary>
        public static Catalog OfGame(string id) => new(Native.tb_catalog_open_default(id));

        /// <summary>Adds to the mods' problems what only the game can tell.</summary>
        public void CheckWith(Prepared prepared) => Native.Check(Native.tb_catalog_check_with(raw, prepared.Raw));

        /// <summary>Names the language that the game itself is in, which holds unless the player has chosen one. It is not stored.</summary>
        public void SetGameLanguage(string tag) => Native.Check(Native.tb_catalog_game_language(raw, tag));

        /// <summary>Chooses the player's language for all profiles. Null is the game's or the system's.</summary>
        public void SetLanguage(string? tag) => Native.Check(Native.tb_catalog_set_language(raw, tag ?? ""));

        /// <summary>The languages that the player can choose.</summary>
        public IReadOnlyList<Language> Languages() => Native.All(raw, at => Language.Of(Native.tb_catalog_language(raw, at)));

        /// <summary>One of Towbar's own messages for a manager, in the player's language.</summary>
        public string Text(string key, string name = "") => Kept(Native.Text(Native.tb_catalog_text(raw, key, name)));

        /// <summary>Reads what has changed on the disk. Returns whether anything may have.</summary>
        public bool Refresh() => Native.tb_catalog_refresh(raw);

        /// <summary>The enabled mods of the active profile, with their settings.</summary>
        public Plan Plan() => new(Native.tb_catalog_plan(raw));

        /// <summary>Every mod, in load order.</summary>
        public IReadOnlyList<ModRow> Rows() => Native.All(raw, place => ModRow.At(raw, place));

        /// <summary>What the player should know that is about no one mod, such as a damaged profile.</summary>
        public IReadOnlyList<Problem> Notices() => Native.All(raw, at => Problem.Of(Native.tb_catalog_notice(raw, at)));

        /// <summary>The resources that are overridden.</summary>
        public IReadOnlyList<Conflict> Conflicts() => Native.All(raw, at => Conflict.Of(Native.tb_catalog_conflict(raw, at)));

        /// <summary>What <see cref="Sort"/> would do.</summary>
        public IReadOnlyList<SortMove> SortMoves() => Native.All(raw, at => SortMove.Of(Native.tb_catalog_sort_move(raw, at)));

        /// <summary>The names of the profiles.</summary>
        public IReadOnlyList<string> Profiles() => Native.All(raw, at => Native.OptionalText(Native.tb_catalog_profile(raw, at)));

        /// <summary>What the last change did, a sentence each, and then its warnings.</summary>
        public IReadOnlyList<string> Messages() => Native.All(raw, at => Native.OptionalText(Native.tb_catalog_message(raw, at)));

        /// <summary>Turns a mod on.</summary>
        public void Enable(string id) => Native.Check(Native.tb_catalog_enable(raw, id));

        /// <summary>Turns a mod off.</summary>
        public void Disable(string id) => Native.Check(Native.tb_catalog_disable(raw, id));

        /// <summary>Moves a mod to a place, which counts from 0.</summary>
        public void Move(string id, int place) => Native.Check(Native.tb_catalog_move(raw, id, (nuint)place));

        /// <summary>Puts each enabled mod after what it needs, moving as few as it can.</summary>
        public void Sort() => Native.Check(Native.tb_catalog_sort(raw));

        /// <summary>Sets one of a mod's settings, from text as a player would type it. Null is its default.</summary>
        public void Set(string id, string name, string? value) =>
            Native.Check(value == null ? Native.tb_catalog_reset(raw, id, name) : Native.tb_catalog_set(raw, id, name, value));

        /// <summary>Makes the change that a mod's problem names as its fix. Both count from 0.</summary>
        public void Fix(int place, int problem) => Native.Check(Native.tb_catalog_fix(raw, (nuint)place, (nuint)problem));

        /// <summary>Lets a mod's library run, if it has this hash. Show <see cref="NativeWarning"/> first.</summary>
        public void Allow(string id, string sha256) => Native.Check(Native.tb_catalog_allow(raw, id, sha256));

        /// <summary>Takes back the trust in each library of a mod.</summary>
        public void Disallow(string id) => Native.Check(Native.tb_catalog_disallow(raw, id));

        /// <summary>Stops blaming a mod for the last crash.</summary>
        public void ForgetCrash(string id) => Native.Check(Native.tb_catalog_forget_crash(raw, id));

        /// <summary>Installs or updates every mod in a folder or zip. Ask the player before a bundle may bring older versions.</summary>
        public void Install(string path, bool withOlder = false) =>
            Native.Check(withOlder ? Native.tb_catalog_install_with_older(raw, path) : Native.tb_catalog_install(raw, path));

        /// <summary>Moves a mod to the store. It keeps its place and settings.</summary>
        public void Remove(string id) => Native.Check(Native.tb_catalog_remove(raw, id));

        /// <summary>Brings a removed mod back.</summary>
        public void Restore(string id) => Native.Check(Native.tb_catalog_restore(raw, id));

        /// <summary>Goes back to a version that is kept: by default, the one before the last update.</summary>
        public void Rollback(string id, string? version = null) =>
            Native.Check(version == null ? Native.tb_catalog_rollback(raw, id) : Native.tb_catalog_rollback_to(raw, id, version));

        /// <summary>Makes a profile in which every mod is off.</summary>
        public void CreateProfile(string name) => Native.Check(Native.tb_catalog_create_profile(raw, name));

        /// <summary>Copies a profile.</summary>
        public void CopyProfile(string name, string newName) => Native.Check(Native.tb_catalog_copy_profile(raw, name, newName));

        /// <summary>Renames a profile.</summary>
        public void RenameProfile(string name, string newName) => Native.Check(Native.tb_catalog_rename_profile(raw, name, newName));

        /// <summary>Makes a profile the active one.</summary>
        public void SwitchProfile(string name) => Native.Check(Native.tb_catalog_switch_profile(raw, name));

        /// <summary>Moves a profile that is not the active one to the store.</summary>
        public void DeleteProfile(string name) => Native.Check(Native.tb_catalog_delete_profile(raw, name));

        /// <summary>Makes a profile from an export. <see cref="Messages"/> lists what is missing or differs.</summary>
        public void ImportProfile(string path) => Native.Check(Native.tb_catalog_import_profile(raw, path));

        /// <summary>Writes a profile to a file outside the home, with each mod's version and hash.</summary>
        public void ExportProfile(string name, string path) => Native.Check(Native.tb_catalog_export_profile(raw, name, path));

        /// <summary>Writes a profile and its mods as one zip, which <see cref="ImportProfile"/> takes.</summary>
        public void ExportProfileWithMods(string name, string path) => Native.Check(Native.tb_catalog_export_profile_with_mods(raw, name, path));

        /// <summary>Takes back the last change that this catalog made.</summary>
        public void Undo() => Native.Check(Native.tb_catalog_undo(raw));

        /// <summary>Makes the change again that was last taken back.</summary>
        public void Redo() => Native.Check(Native.tb_catalog_redo(raw));

        /// <summary>Its plans live on.</summary>
        public void Dispose() => raw.Dispose();

        /// <summary>The catalog must not be collected while a text of its own is read.</summary>
        private string Kept(string text)
        {
            GC.KeepAlive(raw);
            return text;
        }
    }
}
