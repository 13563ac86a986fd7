using System.Collections.Generic;
using Towbar.Interop;
using static Towbar.Interop.Native;

namespace Towbar
{
    /// <summary>What a job of a catalog has come to.</summary>
    public enum Arrival
    {
        /// <summary>No job has ended.</summary>
        None,
        /// <summary>The sources have been read. Search again.</summary>
        Sources,
        /// <summary>Show the player <see cref="Catalog.Proposal"/>.</summary>
        Proposal,
        /// <summary>The mods are installed, as one change.</summary>
        Installed,
    }

    /// <summary>A mod that a source has, in its latest version. Its texts are anyone's, so show them without markup.</summary>
    public sealed unsafe class Offer
    {
        internal Offer(tb_offer* it)
        {
            (Id, Name, Version, Author) = (Text(it->id), Text(it->name), Text(it->version), Text(it->author));
            (Description, Source, Tags) = (Text(it->description), Text(it->source), Lines(Text(it->tags)));
            (Bytes, HasNativeCode, IsInstalled) = (it->bytes, it->has_native_code, it->is_installed);
        }

        /// <summary>For <see cref="Catalog.Get"/>.</summary>
        public string Id { get; }

        /// <summary>What players call it.</summary>
        public string Name { get; }

        /// <summary>From its manifest.</summary>
        public string Version { get; }

        /// <summary>From its manifest. It may be empty.</summary>
        public string Author { get; }

        /// <summary>From its manifest. It may be empty.</summary>
        public string Description { get; }

        /// <summary>The name of its source.</summary>
        public string Source { get; }

        /// <summary>From its manifest.</summary>
        public IReadOnlyList<string> Tags { get; }

        /// <summary>The size of its download.</summary>
        public ulong Bytes { get; }

        /// <summary>Whether it has any native library.</summary>
        public bool HasNativeCode { get; }

        /// <summary>Whether the player has it, from this source.</summary>
        public bool IsInstalled { get; }
    }

    /// <summary>An installed mod that has an update, or has been withdrawn.</summary>
    public sealed unsafe class OutdatedMod
    {
        private OutdatedMod(tb_outdated* it) => (Id, Latest, Withdrawn) = (Text(it->id), OptionalText(it->latest), OptionalText(it->withdrawn));

        /// <summary>For <see cref="Catalog.Update"/>.</summary>
        public string Id { get; }

        /// <summary>The version that an update would take.</summary>
        public string? Latest { get; }

        /// <summary>Why the installed one was withdrawn.</summary>
        public string? Withdrawn { get; }

        internal static OutdatedMod? Of(tb_outdated* it) => it == null ? null : new OutdatedMod(it);
    }

    /// <summary>What is about to be installed.</summary>
    public sealed unsafe class Proposal
    {
        internal Proposal(tb_proposal* it, string text) => (Text, Bytes, NeedsConsent, IsEmpty) = (text, it->bytes, it->needs_consent, it->is_empty);

        /// <summary>Each mod with its size and capabilities, in the player's language. It has several lines.</summary>
        public string Text { get; }

        /// <summary>The size of all downloads.</summary>
        public ulong Bytes { get; }

        /// <summary>Whether it adds a capability or native code, or changes a mod's source. Never accept that unasked.</summary>
        public bool NeedsConsent { get; }

        /// <summary>Whether it would change nothing.</summary>
        public bool IsEmpty { get; }
    }
}
