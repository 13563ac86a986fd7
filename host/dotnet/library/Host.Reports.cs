using System;
using System.Collections.Generic;
using Towbar.Interop;

namespace Towbar
{
    public abstract unsafe partial class Host
    {
        /// <summary>How many mods the plan has, skipped ones too.</summary>
        public int ModCount => (int)Native.tb_host_mod_count(Bindings.RawHost);

        /// <summary>The number of the mod at a place in the load order, from 0. A number stays the same through every change.</summary>
        public int ModAt(int place) =>
            Number(Native.tb_host_mod_at(Bindings.RawHost, (nuint)place)) ?? throw new ArgumentOutOfRangeException(nameof(place));

        /// <summary>The number of the plan's mod with this id, in any letter case.</summary>
        public int? Find(string id) => Number(Native.tb_host_find(Bindings.RawHost, id));

        /// <summary>How the mod with a number is doing on this side.</summary>
        public ModStatus Status(int mod)
        {
            tb_mod_status* status = Native.tb_host_status(Bindings.RawHost, (nuint)mod);
            return status == null ? throw new ArgumentOutOfRangeException(nameof(mod), Native.LastError) : new ModStatus(status);
        }

        /// <summary>Takes the oldest line of the log, if there is one.</summary>
        public LogLine? NextLog()
        {
            tb_log_line* line = Native.tb_host_next_log(Bindings.RawHost);
            return line == null ? null : new LogLine(line);
        }

        /// <summary>Adds a line of the game's own to the log, perhaps about one mod.</summary>
        public void Log(Level level, string text, int? mod = null) =>
            Native.Check(Native.WithText(text, it => Native.tb_host_log(Bindings.RawHost, (uint?)mod ?? Native.NoMod, (uint)level, it)));

        /// <summary>A line for each mod whose <c>save</c> hook or storage write has failed. A game that ends with any should tell the player.</summary>
        public IReadOnlyList<string> FailedWrites() => Native.Lines(Native.tb_host_failed_writes(Bindings.RawHost));

        private static int? Number(nuint number) => number == Native.NoMod ? null : (int)number;
    }
}
