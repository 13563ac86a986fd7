using System;
using Towbar.Interop;

namespace Towbar
{
    /// <summary>Says how many ticks each frame owes. A tick's length never changes, only how often one is due.</summary>
    public sealed class Clock : IDisposable
    {
        private readonly tb_clock raw;

        /// <summary>A clock that starts now.</summary>
        public Clock(uint ticksPerSecond = 60) => raw = Native.Made(Native.tb_clock_at_rate(ticksPerSecond));

        /// <summary>How long a loop with nothing else to do can sleep.</summary>
        public TimeSpan UntilNextTick => TimeSpan.FromSeconds(Native.tb_clock_until_next_tick(raw));

        /// <summary>How far the next tick is along, from 0 to 1, for drawing between two ticks.</summary>
        public float Fraction => Native.tb_clock_fraction(raw);

        /// <summary>How many ticks have come due since the last call. There are at most 8.</summary>
        public int Due() => (int)Native.tb_clock_due(raw);

        /// <summary>The same, for an engine that measures its own frames.</summary>
        public int Advance(double seconds) => (int)Native.tb_clock_advance(raw, seconds);

        /// <summary>Stops or restarts time. Time that passes in a pause is never made up for.</summary>
        public void SetPaused(bool paused) => Native.Check(Native.tb_clock_set_paused(raw, paused));

        /// <summary>Makes one more tick due, also in a pause.</summary>
        public void Step() => Native.Check(Native.tb_clock_step(raw));

        /// <summary>Runs time faster or slower: from 0 to 1,000 times as fast.</summary>
        public void SetTimeScale(double scale) => Native.Check(Native.tb_clock_set_time_scale(raw, scale));

        /// <inheritdoc/>
        public void Dispose() => raw.Dispose();
    }
}
