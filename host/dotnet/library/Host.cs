using System;
using System.Collections.Generic;
using Towbar.Interop;

namespace Towbar
{
    /// <summary>
    /// An instance of each mod, on one side. A game makes the class that is generated from its IDL, which adds its hooks.
    /// It stays on the thread that made it, and lives until it is disposed of.
    /// </summary>
    /// <remarks>While a mod is calling the game, the host cannot tick, save, start, stop or change the mods.</remarks>
    public abstract unsafe partial class Host : IDisposable
    {
        /// <summary>For generated code.</summary>
        protected Host(Side side, Prepared prepared, Bindings bindings)
        {
            (Side, Bindings) = (side, bindings);
            bindings.Open(side, prepared);
        }

        /// <summary>Hears of each exception that the game's own code has thrown under a mod, once no mod is running.</summary>
        public event Action<Exception> GameFailed
        {
            add => Bindings.Failed += value;
            remove => Bindings.Failed -= value;
        }

        /// <summary>The side that its mods run on.</summary>
        public Side Side { get; }

        /// <summary>The call that the game is serving.</summary>
        public Call Call => new(Bindings);

        /// <summary>The number of the current tick, which is also how many have ended.</summary>
        public ulong CurrentTick => Native.tb_host_current_tick(Bindings.RawHost);

        /// <summary>The length of the last tick, or before the first that of <see cref="Options.TickRate"/>.</summary>
        public float TickSeconds => Native.tb_host_tick_seconds(Bindings.RawHost);

        /// <summary>For generated code.</summary>
        protected internal Bindings Bindings { get; }

        /// <summary>Starts the mods, and lets them into the world: <see cref="Register"/>, then <see cref="Enter"/>.</summary>
        public void Start() => Step(Native.tb_host_start);

        /// <summary>Calls each mod's <c>start</c>. A game builds its world after this.</summary>
        public void Register() => Step(Native.tb_host_register);

        /// <summary>Calls each mod's <c>enter</c>, once the world exists.</summary>
        public void Enter() => Step(Native.tb_host_enter);

        /// <summary>A whole tick: <see cref="RunTickHooks"/>, then <see cref="EndTick"/>.</summary>
        public void Tick(float seconds)
        {
            using var frame = Bindings.Begin(0);
            Native.Check(Native.tb_host_tick(frame.Host, seconds));
        }

        /// <summary>Calls each mod's <c>server_tick</c> or <c>client_tick</c>. A game with more phases runs them next.</summary>
        public void RunTickHooks(float seconds)
        {
            using var frame = Bindings.Begin(0);
            Native.Check(Native.tb_host_run_tick_hooks(frame.Host, seconds));
        }

        /// <summary>Releases finished callbacks, and moves on to the next tick.</summary>
        public void EndTick()
        {
            using var frame = Bindings.Begin(0);
            Native.Check(Native.tb_host_end_tick(frame.Host));
        }

        /// <summary>Calls each mod's <c>client_update</c>. Call it once a frame, also in a pause.</summary>
        public void Update(float seconds)
        {
            using var frame = Bindings.Begin(0);
            Native.Check(Native.tb_host_update(frame.Host, seconds));
        }

        /// <summary>Kills every handle to an object, and lets it be collected. Call it when the object is destroyed.</summary>
        public void Retire(object value)
        {
            // An engine destroys its objects in any order as it shuts down.
            if (Bindings.IsOpen) Bindings.Retire(value);
        }

        /// <summary>Compiles a running wasm mod now. It waits for the compiler, so call it where a pause does no harm.</summary>
        public void Compile(int mod) => Step(host => Native.tb_host_compile(host, (nuint)mod));

        /// <summary>Changes to another plan, between ticks. Apply it to the server first.</summary>
        public void Apply(Prepared prepared) => Step(host => Native.tb_host_apply(host, prepared.Raw));

        /// <summary>The first part of <see cref="Apply"/>. The others are <see cref="Register"/> and <see cref="FinishApply"/>.</summary>
        public void BeginApply(Prepared prepared) => Step(host => Native.tb_host_begin_apply(host, prepared.Raw));

        /// <summary>Lets the mods that have just started into the world, and reports changed settings.</summary>
        public void FinishApply() => Step(Native.tb_host_finish_apply);

        /// <summary>As <see cref="Apply"/>, but if a new build does not start it throws, and the old ones go on.</summary>
        public void Reload(Prepared prepared) => Step(host => Native.tb_host_reload(host, prepared.Raw));

        /// <summary>The first half of <see cref="Reload"/>. Apply the same plan if this succeeds on each side, and otherwise withdraw it.</summary>
        public void Offer(Prepared prepared) => Step(host => Native.tb_host_offer(host, prepared.Raw));

        /// <summary>Stops what <see cref="Offer"/> started, and lets the suspended builds go on.</summary>
        public void Withdraw() => Step(Native.tb_host_withdraw);

        /// <summary>This side's mods' part of a save, to keep inside your own. Call it between ticks.</summary>
        public byte[] Save()
        {
            using var frame = Bindings.Begin(0);
            return Native.Bytes(Native.tb_host_save(frame.Host));
        }

        /// <summary>Goes on from what <see cref="Save"/> gave, in a host whose mods have not started.</summary>
        public void Restore(ReadOnlySpan<byte> saved)
        {
            fixed (byte* data = saved) Native.Check(Native.tb_host_restore(Bindings.RawHost, data, (nuint)saved.Length));
        }

        /// <summary>Stops the mods, and forgets their game and every object. Build the new world, and then <see cref="Start"/> them.</summary>
        public void NewGame()
        {
            Step(Native.tb_host_new_game);
            Bindings.ForgetObjects();
        }

        /// <summary>The same, but they go on from what <see cref="Save"/> gave. If it throws, the game goes on untouched.</summary>
        public void LoadGame(ReadOnlySpan<byte> saved)
        {
            using var frame = Bindings.Begin(0);
            fixed (byte* data = saved) Native.Check(Native.tb_host_load_game(frame.Host, data, (nuint)saved.Length));
            Bindings.ForgetObjects();
        }

        /// <summary>Forgets for good the saved data of a mod that is not running.</summary>
        public void Purge(string id) => Step(host => Native.tb_host_purge(host, id));

        /// <summary>The files of the mods that the host has now.</summary>
        public Resources GetResources() => new(Native.tb_host_resources(Bindings.RawHost));

        /// <summary>The paths that changes of mods have added, taken away or altered since the last call. A game reads those again.</summary>
        public IReadOnlyList<string> TakeChangedResources() => Native.Lines(Native.tb_host_take_changed_resources(Bindings.RawHost));

        /// <summary>What the server must tell its clients at the end of a tick, which is nothing on most ticks.</summary>
        public byte[] TakeNotices()
        {
            nuint size = 0;
            byte* data = Native.tb_host_take_notices(Bindings.RawHost, &size);
            return Native.Bytes(data, size);
        }

        /// <summary>The same of every mod that has stopped, for a client that joins or changes its plan.</summary>
        public byte[] AllNotices() => Native.Bytes(Native.tb_host_all_notices(Bindings.RawHost));

        /// <summary>Stops on this client what the server's notices name.</summary>
        public void ApplyNotices(ReadOnlySpan<byte> notices)
        {
            using var frame = Bindings.Begin(0);
            fixed (byte* data = notices) Native.Check(Native.tb_host_apply_notices(frame.Host, data, (nuint)notices.Length));
        }

        /// <summary>Makes this the current tick, on a client that joins a server or has fallen behind it.</summary>
        public void SkipTo(ulong tick) => Step(host => Native.tb_host_skip_to(host, tick));

        /// <summary>Stops every mod, last first, and writes their storage.</summary>
        public void Stop() => Step(Native.tb_host_stop);

        /// <summary>Stops the mods, if <see cref="Stop"/> has not, and frees the host. The game must still be there.</summary>
        public void Dispose()
        {
            if (Bindings.IsOpen) Bindings.Close();
            GC.SuppressFinalize(this);
        }

        private void Step(Func<IntPtr, int> step)
        {
            using var frame = Bindings.Begin(0);
            Native.Check(step(frame.Host));
        }
    }
}
