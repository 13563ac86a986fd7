using System.Collections.Generic;
using Towbar.Interop;
using static Towbar.Interop.Native;

namespace Towbar
{
    // Getting mods. Nothing here waits for the network: each method starts a job, and `Poll` tells what has come of it.
    public sealed unsafe partial class Catalog
    {
        /// <summary>How far the job has come, from 0 to 1. Null if there is none.</summary>
        public float? Progress => tb_catalog_progress(raw) is var fraction and >= 0 ? fraction : null;

        /// <summary>Takes in the <c>sources</c> and <c>folders</c> of the game's <c>game.json</c>. They are not stored.</summary>
        public void ReadGameFile(string path) => Check(tb_catalog_read_game_file(raw, path));

        /// <summary>Sets the other folders of mods that the game knows, such as those that Steam names. They are not stored.</summary>
        public void SetGameFolders(IEnumerable<string> paths) => Check(tb_catalog_game_folders(raw, string.Join("\n", paths)));

        /// <summary>Adds a place to get mods from. <paramref name="key"/> is the last line of its public key file.</summary>
        public void AddSource(string name, string url, string key) => Check(tb_catalog_add_source(raw, name, url, key));

        /// <summary>Removes a source of the player's. Its mods stay.</summary>
        public void RemoveSource(string name) => Check(tb_catalog_remove_source(raw, name));

        /// <summary>Lists the mods of another folder too, such as Steam Workshop's. It is only ever read.</summary>
        public void AddFolder(string path) => Check(tb_catalog_add_folder(raw, path));

        /// <summary>Stops listing those.</summary>
        public void RemoveFolder(string path) => Check(tb_catalog_remove_folder(raw, path));

        /// <summary>Refreshes the sources the first time, and again once they are others. Call it each frame that the mods are shown.</summary>
        public void FollowSources() => Check(tb_catalog_follow_sources(raw));

        /// <summary>Fetches what has changed in the sources.</summary>
        public void RefreshSources() => Check(tb_catalog_refresh_sources(raw));

        /// <summary>Why sources could not be refreshed.</summary>
        public IReadOnlyList<Problem> SourceProblems() => All(raw, at => Problem.Of(tb_catalog_source_problem(raw, at)));

        /// <summary>Call it each frame. It installs a download that has ended, and throws if a job has failed.</summary>
        public Arrival Poll()
        {
            var arrival = (Arrival)tb_catalog_poll(raw);
            if (arrival > Arrival.Installed) Check((int)ErrorKind.Failed);
            return arrival;
        }

        /// <summary>The mods that have each of these words, and the tag unless that is empty.</summary>
        public IReadOnlyList<Offer> Search(string words, string tag = "")
        {
            nuint count = tb_catalog_search(raw, words, tag);
            return All(raw, at => at < count ? new Offer(tb_catalog_offer(raw, at)) : null);
        }

        /// <summary>The installed mods that have an update, or have been withdrawn.</summary>
        public IReadOnlyList<OutdatedMod> Outdated() => All(raw, at => OutdatedMod.Of(tb_catalog_outdated(raw, at)));

        /// <summary>Asks for a proposal that gets a mod and all that it needs. With no id, that is all that the profile lacks.</summary>
        public void Get(string id = "", string source = "") => Check(tb_catalog_get(raw, id, source));

        /// <summary>Asks for a proposal that updates a mod, or with no id, all.</summary>
        public void Update(string id = "") => Check(tb_catalog_update(raw, id));

        /// <summary>The proposal that waits for the player's answer.</summary>
        public Proposal? Proposal()
        {
            tb_proposal* it = tb_catalog_proposal(raw);
            return it == null ? null : new Proposal(it, Kept(Native.Text(it->text)));
        }

        /// <summary>Begins to download the proposal.</summary>
        public void Accept() => Check(tb_catalog_accept(raw));

        /// <summary>Gives up the proposal and every job.</summary>
        public void Cancel() => Check(tb_catalog_cancel(raw));
    }
}
