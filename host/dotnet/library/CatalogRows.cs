using System.Collections.Generic;
using Towbar.Interop;
using static Towbar.Interop.Native;

namespace Towbar
{
    /// <summary>A mod in the active profile: installed, broken or missing. Its texts are the mod's own, so show them without markup.</summary>
    public sealed unsafe class ModRow
    {
        private ModRow(tb_catalog catalog, nuint place, tb_mod_row* it)
        {
            (Id, Name, Version, Author) = (Text(it->id), Text(it->name), OptionalText(it->version), OptionalText(it->author));
            (Description, Link, Path) = (OptionalText(it->description), OptionalText(it->link), OptionalText(it->path));
            (Kind, LibrarySha256) = (OptionalText(it->kind), OptionalText(it->library_sha256));
            (Capabilities, AddedCapabilities) = (Lines(Text(it->capabilities)), Lines(Text(it->added_capabilities)));
            (NeededBy, KeptVersions) = (Lines(Text(it->needed_by)), Lines(Text(it->kept)));
            (IsEnabled, IsNew, WillLoad, IsAllowed, HasCrashed) = (it->enabled, it->is_new, it->will_load, it->is_allowed, it->has_crashed);
            // These end the life of the row.
            Problems = All(catalog, at => Problem.Of(tb_catalog_problem(catalog, place, at)));
            Settings = All(catalog, at => Setting.Of(tb_catalog_setting(catalog, place, at)));
        }

        /// <summary>Its id, or its folder's name if its manifest does not tell.</summary>
        public string Id { get; }

        /// <summary>What players call it.</summary>
        public string Name { get; }

        /// <summary>From its manifest.</summary>
        public string? Version { get; }

        /// <summary>From its manifest.</summary>
        public string? Author { get; }

        /// <summary>From its manifest.</summary>
        public string? Description { get; }

        /// <summary>Its home page, if that is <c>http</c> or <c>https</c>.</summary>
        public string? Link { get; }

        /// <summary>Its folder, or the zip that it lies in.</summary>
        public string? Path { get; }

        /// <summary><c>wasm</c>, <c>script</c>, <c>native</c> or <c>data</c>.</summary>
        public string? Kind { get; }

        /// <summary>For <see cref="Catalog.Allow"/>.</summary>
        public string? LibrarySha256 { get; }

        /// <summary>What its manifest asks for.</summary>
        public IReadOnlyList<string> Capabilities { get; }

        /// <summary>Those that its last update added.</summary>
        public IReadOnlyList<string> AddedCapabilities { get; }

        /// <summary>The installed mods that require it or work with it.</summary>
        public IReadOnlyList<string> NeededBy { get; }

        /// <summary>Its other versions in the store.</summary>
        public IReadOnlyList<string> KeptVersions { get; }

        /// <summary>Whether the player has turned it on.</summary>
        public bool IsEnabled { get; }

        /// <summary>Whether it has appeared, and the player has not turned it on or off yet.</summary>
        public bool IsNew { get; }

        /// <summary>Whether it is on, and nothing keeps it from loading.</summary>
        public bool WillLoad { get; }

        /// <summary>Whether its code is a native library that the player has allowed.</summary>
        public bool IsAllowed { get; }

        /// <summary>Whether the game crashed in it last time.</summary>
        public bool HasCrashed { get; }

        /// <summary>Its error first, and then its warnings.</summary>
        public IReadOnlyList<Problem> Problems { get; }

        /// <summary>With their values in this profile.</summary>
        public IReadOnlyList<Setting> Settings { get; }

        internal static ModRow? At(tb_catalog catalog, nuint place)
        {
            tb_mod_row* row = tb_catalog_row(catalog, place);
            return row == null ? null : new ModRow(catalog, place, row);
        }
    }

    /// <summary>What is wrong, where, and what to do.</summary>
    public sealed unsafe class Problem
    {
        private Problem(tb_problem* it) =>
            (Message, Place, Quote, Help, Fix, IsError, Lacking) =
            (Text(it->message), OptionalText(it->place), OptionalText(it->quote), OptionalText(it->help), OptionalText(it->fix), it->is_error, OptionalText(it->lacking));

        /// <summary>What is wrong.</summary>
        public string Message { get; }

        /// <summary>The file, and perhaps the line.</summary>
        public string? Place { get; }

        /// <summary>That line.</summary>
        public string? Quote { get; }

        /// <summary>What to do.</summary>
        public string? Help { get; }

        /// <summary>A few words for a button that calls <see cref="Catalog.Fix"/>.</summary>
        public string? Fix { get; }

        /// <summary>Whether it keeps the mod from loading.</summary>
        public bool IsError { get; }

        /// <summary>The id of the mod that would mend it, for <see cref="Catalog.Get"/>.</summary>
        public string? Lacking { get; }

        internal static Problem? Of(tb_problem* it) => it == null ? null : new Problem(it);
    }

    /// <summary>A mod's setting. Its values are text, as <see cref="Catalog.Set"/> takes them.</summary>
    public sealed unsafe class Setting
    {
        private Setting(tb_setting* it)
        {
            (Name, Label, Description, Kind) = (Text(it->name), Text(it->label), OptionalText(it->description), Text(it->kind));
            (Value, Default, Choices, Min, Max) = (Text(it->value), Text(it->default_value), Lines(Text(it->choices)), it->min, it->max);
            ChoiceLabels = Lines(Text(it->choice_labels));
        }

        /// <summary>Its key in the manifest.</summary>
        public string Name { get; }

        /// <summary>What players call it.</summary>
        public string Label { get; }

        /// <summary>What it does.</summary>
        public string? Description { get; }

        /// <summary><c>bool</c>, <c>integer</c>, <c>float</c>, <c>choice</c>, <c>text</c>, <c>colour</c> or <c>key</c>.</summary>
        public string Kind { get; }

        /// <summary>In this profile.</summary>
        public string Value { get; }

        /// <summary>Until the player chooses another.</summary>
        public string Default { get; }

        /// <summary>Those of a <c>choice</c>.</summary>
        public IReadOnlyList<string> Choices { get; }

        /// <summary>What to show for each of them, in the player's language.</summary>
        public IReadOnlyList<string> ChoiceLabels { get; }

        /// <summary>Infinite if there is none.</summary>
        public double Min { get; }

        /// <summary>Infinite if there is none.</summary>
        public double Max { get; }

        internal static Setting? Of(tb_setting* it) => it == null ? null : new Setting(it);
    }

    /// <summary>A language that the manager or a mod is in.</summary>
    public sealed unsafe class Language
    {
        private Language(tb_language* it) => (Tag, Name, IsChosen) = (Text(it->tag), Text(it->name), it->is_chosen);

        /// <summary>For <see cref="Catalog.SetLanguage"/>.</summary>
        public string Tag { get; }

        /// <summary>What its readers call it.</summary>
        public string Name { get; }

        /// <summary>Whether the player has chosen it.</summary>
        public bool IsChosen { get; }

        internal static Language? Of(tb_language* it) => it == null ? null : new Language(it);
    }

    /// <summary>A path that more than one pack serves. The game is an empty id.</summary>
    public sealed unsafe class Conflict
    {
        private Conflict(tb_conflict* it) => (Path, Winner, Losers) = (Text(it->path), Text(it->winner), Text(it->losers).Split('\n'));

        /// <summary>The resource's.</summary>
        public string Path { get; }

        /// <summary>Whose file is used.</summary>
        public string Winner { get; }

        /// <summary>Whose files are hidden.</summary>
        public IReadOnlyList<string> Losers { get; }

        internal static Conflict? Of(tb_conflict* it) => it == null ? null : new Conflict(it);
    }

    /// <summary>One mod that <see cref="Catalog.Sort"/> would move.</summary>
    public sealed unsafe class SortMove
    {
        private SortMove(tb_move* it) => (Id, From, To) = (Text(it->id), (int)it->from, (int)it->to);

        /// <summary>The mod's.</summary>
        public string Id { get; }

        /// <summary>Its place now, from 0.</summary>
        public int From { get; }

        /// <summary>Its place afterwards.</summary>
        public int To { get; }

        internal static SortMove? Of(tb_move* it) => it == null ? null : new SortMove(it);
    }
}
