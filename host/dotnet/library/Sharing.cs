using System;
using System.Collections.Generic;
using Towbar.Interop;

namespace Towbar
{
    /// <summary>How a client comes to have what the server has.</summary>
    public enum Remedy
    {
        /// <summary>It is downloaded, if the player agrees.</summary>
        Download,

        /// <summary>The server's build is in the home already.</summary>
        Stored,

        /// <summary>The player's is not used on this server.</summary>
        LeftOut,

        /// <summary>Its code is native, which is never sent. The player must install it.</summary>
        Install,
    }

    /// <summary>What a server has for its clients. It has its own copy of the files. Any thread may use it.</summary>
    public sealed unsafe class Supply : IDisposable
    {
        private readonly tb_supply raw;

        /// <summary>Reads all that clients need of these mods, but for what an earlier supply has already.</summary>
        public Supply(Prepared prepared, Supply? earlier = null) => raw = Native.Made(Native.tb_supply_new(prepared.Raw, earlier?.raw ?? new tb_supply()));

        /// <summary>The list of its mods, for a client's <see cref="Joining"/>.</summary>
        public byte[] Lineup() => Native.Bytes(Native.tb_supply_lineup(raw));

        /// <summary>The answer to a client's request: at most 256 KiB of a mod.</summary>
        public byte[] Answer(ReadOnlySpan<byte> request)
        {
            fixed (byte* data = request) return Native.Bytes(Native.tb_supply_answer(raw, data, (nuint)request.Length));
        }

        /// <inheritdoc/>
        public void Dispose() => raw.Dispose();
    }

    /// <summary>A player on their way to a server. It changes none of their own mods and profiles.</summary>
    public sealed unsafe class Joining : IDisposable
    {
        private readonly tb_joining raw;

        /// <summary>Compares the player's own plan with a server's lineup. <paramref name="server"/> is what the player knows it by.</summary>
        public Joining(string home, string server, Plan own, ReadOnlySpan<byte> lineup)
        {
            fixed (byte* data = lineup) raw = Native.Made(Native.tb_joining_new(home, server, own.Raw, data, (nuint)lineup.Length));
        }

        /// <summary>Whether all that is lacking can be downloaded.</summary>
        public bool IsPossible => Native.tb_joining_is_possible(raw);

        /// <summary>Whether something must be downloaded that the player has not agreed to.</summary>
        public bool NeedsConsent => Native.tb_joining_needs_consent(raw);

        /// <summary>Of the downloads, in bytes.</summary>
        public (ulong Done, ulong Total) Progress
        {
            get
            {
                ulong total = 0;
                ulong done = Native.tb_joining_progress(raw, &total);
                return (done, total);
            }
        }

        /// <summary>The mods that both sides need, and that the player and the server do not have alike.</summary>
        public IReadOnlyList<Difference> Differences() => Native.All(raw, at => Difference.Of(Native.tb_joining_difference(raw, at)));

        /// <summary>Takes in the server's next lineup, once its mods have changed.</summary>
        public void Follow(ReadOnlySpan<byte> lineup)
        {
            fixed (byte* data = lineup) Native.Check(Native.tb_joining_follow(raw, data, (nuint)lineup.Length));
        }

        /// <summary>Says that the player agrees to the downloads.</summary>
        public void Accept() => Native.Check(Native.tb_joining_accept(raw));

        /// <summary>What the server must answer next. It is empty once nothing is lacking.</summary>
        public byte[] Request() => Native.Bytes(Native.tb_joining_request(raw));

        /// <summary>Takes in the answer to the last request.</summary>
        public void Receive(ReadOnlySpan<byte> answer)
        {
            fixed (byte* data = answer) Native.Check(Native.tb_joining_receive(raw, data, (nuint)answer.Length));
        }

        /// <summary>The server's mods, and then the player's own that run on the client alone.</summary>
        public Plan Plan() => new(Native.tb_joining_plan(raw));

        /// <summary>A secret by which this server knows the player again. It is empty before <see cref="Plan"/>.</summary>
        public byte[] Ticket() => Native.Bytes(Native.tb_joining_ticket(raw));

        /// <summary>What has been downloaded stays.</summary>
        public void Dispose() => raw.Dispose();
    }

    /// <summary>A mod that the player's profile and a server do not have alike.</summary>
    public sealed unsafe class Difference
    {
        private readonly string printable;

        private Difference(tb_difference* it)
        {
            (Id, ServerVersion, ClientVersion) = (Native.Text(it->id), Native.OptionalText(it->server_version), Native.OptionalText(it->client_version));
            (Remedy, Bytes, Capabilities, printable) = ((Remedy)it->remedy, it->bytes, Native.Text(it->capabilities), Native.Text(it->printable));
        }

        /// <summary>The mod's.</summary>
        public string Id { get; }

        /// <summary>Null if the server lacks it.</summary>
        public string? ServerVersion { get; }

        /// <summary>Null if the player lacks it.</summary>
        public string? ClientVersion { get; }

        /// <summary>What is done about it.</summary>
        public Remedy Remedy { get; }

        /// <summary>The size of a download.</summary>
        public ulong Bytes { get; }

        /// <summary>Those of a download, with commas between them.</summary>
        public string Capabilities { get; }

        /// <summary>All of it as one line, which is safe to print.</summary>
        public override string ToString() => printable;

        internal static Difference? Of(tb_difference* it) => it == null ? null : new Difference(it);
    }
}
