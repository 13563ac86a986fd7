using System;
using System.Collections.Generic;
using Towbar.Interop;

namespace Towbar
{
    /// <summary>A game's choices. Each has a default, and each method returns the same options.</summary>
    /// <remarks>It has no listener for progress. That is called on Towbar's own threads, and Mono never exits once one of those has run C#.</remarks>
    public sealed unsafe class Options : IDisposable
    {
        internal readonly tb_options Raw = Native.Made(Native.tb_options_new());

        /// <summary>What a manifest's <c>game</c> must be. By default it is the name of the game's API.</summary>
        public Options GameId(string id) => After(Native.tb_options_game_id(Raw, id));

        /// <summary>Adds a pack or a folder of the game's own resources, which mods can read and override.</summary>
        public Options GamePack(string path) => After(Native.tb_options_game_pack(Raw, path));

        /// <summary>Names files that the game keeps in a format of its own, so that a mod's override of one is shown.</summary>
        public Options GameFiles(IEnumerable<string> names) =>
            After(Native.WithTexts(names, (all, count) => Native.tb_options_game_files(Raw, (byte**)all, count)));

        /// <summary>How many ticks the game has in a second. By default it is 60.</summary>
        public Options TickRate(uint ticksPerSecond) => After(Native.tb_options_tick_rate(Raw, ticksPerSecond));

        /// <summary>The world's seed, from which each mod's random numbers come. By default it is 0.</summary>
        public Options Seed(ulong seed) => After(Native.tb_options_seed(Raw, seed));

        /// <summary>How far results must repeat: <c>off</c>, <c>local</c> or <c>cross-platform</c>.</summary>
        public Options Determinism(string level) => After(Native.tb_options_determinism(Raw, level));

        /// <summary>Sets one of the quotas that every game has, such as <c>fuel</c> or <c>memory_mib</c>.</summary>
        public Options Limit(string name, ulong value) => After(Native.tb_options_limit(Raw, name, value));

        /// <summary>Whether to time each mod. It is off by default, since it reads the clock twice for each hook.</summary>
        public Options Timing(bool timing) => After(Native.tb_options_timing(Raw, timing));

        /// <summary>Where native libraries are copied to be loaded.</summary>
        public Options ScratchFolder(string folder) => After(Native.tb_options_scratch_folder(Raw, folder));

        /// <summary>Where compiled modules are kept. What lies there is run, so it must be the player's alone.</summary>
        public Options CacheFolder(string folder) => After(Native.tb_options_cache_folder(Raw, folder));

        /// <summary>What was prepared with them lives on.</summary>
        public void Dispose() => Raw.Dispose();

        /// <summary>The C library takes a null for the defaults.</summary>
        internal static tb_options RawOf(Options? options) => options?.Raw ?? new tb_options();

        private Options After(int status)
        {
            Native.Check(status);
            return this;
        }
    }
}
