using System.Collections.Generic;
using Towbar.Interop;

namespace Towbar
{
    /// <summary>How much a line of the log matters.</summary>
    public enum Level
    {
        /// <summary>A detail that only a mod's author needs.</summary>
        Debug,

        /// <summary>An ordinary line.</summary>
        Info,

        /// <summary>Something looks wrong.</summary>
        Warn,

        /// <summary>Something has failed.</summary>
        Error,
    }

    /// <summary>Whether a mod is running.</summary>
    public enum ModState
    {
        /// <summary>Nothing has gone wrong with it.</summary>
        Running,

        /// <summary>It faulted, or a mod that it requires did.</summary>
        Stopped,

        /// <summary>It never loaded.</summary>
        Skipped,

        /// <summary>It has left the plan.</summary>
        Unloaded,
    }

    /// <summary>A line of the log.</summary>
    public sealed class LogLine
    {
        private readonly string printable;

        internal unsafe LogLine(tb_log_line* line)
        {
            (Tick, Level, ModId) = (line->tick, (Level)line->level, Native.OptionalText(line->mod_id));
            (Text, printable) = (Native.Text(line->text), Native.Text(line->printable));
        }

        /// <summary>The tick that it was written in.</summary>
        public ulong Tick { get; }

        /// <summary>How much it matters.</summary>
        public Level Level { get; }

        /// <summary>The mod that wrote it or that it is about. Null for the game's own lines.</summary>
        public string? ModId { get; }

        /// <summary>As it was given. It may hold any character, such as a terminal's escape or a rich-text tag.</summary>
        public string Text { get; }

        /// <summary>All of it as one line, which is safe to print to a terminal.</summary>
        public override string ToString() => printable;
    }

    /// <summary>How one instance is doing.</summary>
    public sealed class ModStatus
    {
        internal unsafe ModStatus(tb_mod_status* it)
        {
            (Id, Backend, State) = (Native.Text(it->id), Native.Text(it->backend), (ModState)it->state);
            (Reason, Stack) = (Native.OptionalText(it->reason), Native.Lines(Native.Text(it->stack)));
            (FuelUsed, FuelPerTick, MemoryBytes, HostCalls) = (it->fuel_used, it->fuel_per_tick, it->memory_bytes, it->host_calls);
            (DroppedLogLines, DroppedEvents) = (it->dropped_log_lines, it->dropped_events);
            TickMicroseconds = (it->tick_us[0], it->tick_us[1], it->tick_us[2]);
            (NotCompiled, WouldGainFromCompiling) = (Native.OptionalText(it->not_compiled), it->would_gain_from_compiling);
            var quotas = new (string, ulong, ulong)[(int)it->quota_count];
            for (int at = 0; at < quotas.Length; at++) quotas[at] = (Native.Text(it->quotas[at].name), it->quotas[at].used, it->quotas[at].limit);
            Quotas = quotas;
        }

        /// <summary>The mod's id.</summary>
        public string Id { get; }

        /// <summary>What runs it: <c>native</c>, <c>wamr</c>, <c>wasmtime</c> or <c>none</c>.</summary>
        public string Backend { get; }

        /// <summary>Whether it is running.</summary>
        public ModState State { get; }

        /// <summary>Why it is not, in one line.</summary>
        public string? Reason { get; }

        /// <summary>The functions that were running at a fault, innermost first.</summary>
        public IReadOnlyList<string> Stack { get; }

        /// <summary>In all.</summary>
        public ulong FuelUsed { get; }

        /// <summary>What it may use.</summary>
        public ulong FuelPerTick { get; }

        /// <summary>The size of its memory.</summary>
        public ulong MemoryBytes { get; }

        /// <summary>How often it has called the host.</summary>
        public ulong HostCalls { get; }

        /// <summary>The lines that it wrote past its quota.</summary>
        public ulong DroppedLogLines { get; }

        /// <summary>Its events that did not fit in a ring.</summary>
        public ulong DroppedEvents { get; }

        /// <summary>Its time in a tick, if <see cref="Options.Timing"/> is on.</summary>
        public (double Median, double Percentile99, double Longest) TickMicroseconds { get; }

        /// <summary>Why it stays on WAMR, if it was to be compiled.</summary>
        public string? NotCompiled { get; }

        /// <summary>Whether it keeps using so much fuel that the player should be offered the runtime <c>auto</c>.</summary>
        public bool WouldGainFromCompiling { get; }

        /// <summary>Each quota that it has used any of, by the name that <see cref="Options.Limit"/> takes.</summary>
        public IReadOnlyList<(string Name, ulong Used, ulong Limit)> Quotas { get; }
    }
}
