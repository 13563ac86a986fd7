using System;
using System.Collections.Generic;
using Towbar.Interop;

namespace Towbar
{
    /// <summary>The mods of a plan, ready to run. Any thread may make and use it.</summary>
    public sealed unsafe class Prepared : IDisposable
    {
        internal readonly tb_prepared Raw;
        internal readonly Api Api;

        /// <summary>Reads, checks and links the mods, in parallel, and runs none of them.</summary>
        public Prepared(Plan plan, Api api, Options? options = null) : this(Native.tb_prepare(plan.Raw, api.Table, Options.RawOf(options)), api) { }

        internal Prepared(tb_prepared raw, Api api) => (Raw, Api) = (Native.Made(raw), api);

        /// <summary>Why each mod that is skipped is, and each warning, ready to print.</summary>
        public IReadOnlyList<string> Problems() => Native.All(Raw, at => Native.OptionalText(Native.tb_prepared_problem(Raw, at)));

        /// <summary>Another plan for the same game, for <see cref="Host.Apply"/>. Code that has not changed is not linked again.</summary>
        public Prepared Next(Plan plan) => new(Native.tb_prepare_next(Raw, plan.Raw), Api);

        /// <summary>The same mods. Applying them starts this one afresh, as after a fault.</summary>
        public Prepared Restarting(string id) => new(Native.tb_prepare_restart(Raw, id), Api);

        /// <summary>The files of the game and of these mods.</summary>
        public Resources GetResources() => new(Native.tb_prepared_resources(Raw));

        /// <summary>Its hosts live on.</summary>
        public void Dispose() => Raw.Dispose();
    }
}
