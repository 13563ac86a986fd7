using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Towbar.Interop;

namespace Towbar
{
    /// <summary>The link to whichever tool has started the game. Where a player has, it does nothing. Make one as the game starts.</summary>
    /// <remarks>Each of its delegates is optional. An exception in one comes out of <see cref="NextTick(Host)"/>.</remarks>
    public sealed unsafe class Tools : IDisposable
    {
        private static readonly IntPtr InputEntry = TableBuilder.Keep<InputCallback>(OnInput);
        private static readonly IntPtr HashEntry = TableBuilder.Keep<HashCallback>(OnHash);
        private static readonly IntPtr DescribeEntry = TableBuilder.Keep<WritingCallback>(OnDescribe);
        private static readonly IntPtr SaveEntry = TableBuilder.Keep<WritingCallback>(OnSave);
        private static readonly IntPtr LoadEntry = TableBuilder.Keep<LoadCallback>(OnLoad);

        private readonly tb_tools raw = Native.Made(Native.tb_tools_new());
        private ExceptionDispatchInfo? failure;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte InputCallback(IntPtr game, IntPtr name, float strength);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate ulong HashCallback(IntPtr game);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte WritingCallback(IntPtr game, IntPtr target);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte LoadCallback(IntPtr game, IntPtr data, nuint size);

        /// <summary>Whether a tool decides when the game ticks. The game then needs no window, must not wait for the clock, and takes no input from the player.</summary>
        public bool IsDriving => Native.tb_tools_is_driving(raw);

        /// <summary>Whether <c>towbar dev</c> has started the game.</summary>
        public bool IsDeveloping => Native.tb_tools_is_developing(raw);

        /// <summary>The level that a tool asks for, in place of the game's usual one.</summary>
        public string? Level => Native.OptionalText(Native.tb_tools_level(raw));

        /// <summary>The same for what the player plays as.</summary>
        public string? Avatar => Native.OptionalText(Native.tb_tools_avatar(raw));

        /// <summary>For scenarios and <c>--hold</c>: sets how strongly the player presses an action, from 0 to 1. Returns whether there is such an action.</summary>
        public Func<string, float, bool>? Input { get; set; }

        /// <summary>For <c>replay</c> and <c>determinism</c>: a hash of all that decides how the game goes on.</summary>
        public Func<ulong>? Hash { get; set; }

        /// <summary>For scenarios and <c>--watch</c>: lists the game's objects. Like the two above, it must not use the host.</summary>
        public Action<Objects>? Describe { get; set; }

        /// <summary>For <c>run --save</c>: the game's whole save, with what <see cref="Host.Save"/> gives inside it.</summary>
        public Func<byte[]>? Save { get; set; }

        /// <summary>For <c>run --load</c>: goes on from such a save, with <see cref="Host.LoadGame"/>. Returns whether it could.</summary>
        public Func<byte[], bool>? Load { get; set; }

        /// <summary>What the game's own random numbers must start from if a tool drives it, or else the usual seed.</summary>
        public ulong Seed(ulong usual) => Native.tb_tools_seed(raw, usual);

        /// <summary>Prepares the usual plan, unless a tool drives the game and gives the mods.</summary>
        public Prepared Prepare(Plan usual, Api api, Options? options = null) =>
            new(Native.tb_tools_prepare(raw, usual.Raw, api.Table, Options.RawOf(options)), api);

        /// <summary>Says that the game has changed to another plan of its own, which <c>towbar dev</c> then adds to.</summary>
        public void SetUsualPlan(Plan usual) => Native.Check(Native.tb_tools_set_usual_plan(raw, usual.Raw));

        /// <summary>Call it before each turn of the game's loop, also in a pause. It is false when the game is to end. Under <c>towbar dev</c> it loads each new build.</summary>
        public bool NextTick(Host host)
        {
            using var frame = Begin(host);
            return End(Native.tb_tools_next_tick(raw, frame.Host));
        }

        /// <summary>The same for a game that has its server and its client on one thread.</summary>
        public bool NextTick(Host server, Host client)
        {
            using var ofServer = Begin(server);
            using var ofClient = Begin(client);
            return End(Native.tb_tools_next_tick_of_both(raw, ofServer.Host, ofClient.Host));
        }

        /// <inheritdoc/>
        public void Dispose() => raw.Dispose();

        [MonoPInvokeCallback(typeof(InputCallback))]
        private static byte OnInput(IntPtr game, IntPtr name, float strength) =>
            Guard(game, tools => tools.Input!(Native.Text((byte*)name), strength));

        [MonoPInvokeCallback(typeof(HashCallback))]
        private static ulong OnHash(IntPtr game)
        {
            ulong hash = 0;
            Guard(game, tools =>
            {
                hash = tools.Hash!();
                return true;
            });
            return hash;
        }

        [MonoPInvokeCallback(typeof(WritingCallback))]
        private static byte OnDescribe(IntPtr game, IntPtr target) => Guard(game, tools =>
        {
            Objects.Lend(target, tools.Describe!);
            return true;
        });

        [MonoPInvokeCallback(typeof(WritingCallback))]
        private static byte OnSave(IntPtr game, IntPtr target) => Guard(game, tools =>
        {
            byte[] save = tools.Save!();
            fixed (byte* data = save) return Native.tb_save_writer_add(target, data, (nuint)save.Length) == 0;
        });

        [MonoPInvokeCallback(typeof(LoadCallback))]
        private static byte OnLoad(IntPtr game, IntPtr data, nuint size) => Guard(game, tools => tools.Load!(Native.Bytes((byte*)data, size)));

        private static byte Guard(IntPtr game, Func<Tools, bool> work)
        {
            Tools tools = Bindings.Of(game).Tools!;
            try
            {
                return work(tools) ? (byte)1 : (byte)0;
            }
            catch (Exception exception)
            {
                tools.failure ??= ExceptionDispatchInfo.Capture(exception);
                return 0;
            }
        }

        private Bindings.Frame Begin(Host host)
        {
            host.Bindings.Tools = this;
            if (IsDriving)
            {
                Native.Check(Native.tb_tools_on_input(raw, Input == null ? default : InputEntry));
                Native.Check(Native.tb_tools_on_hash(raw, Hash == null ? default : HashEntry));
                Native.Check(Native.tb_tools_on_describe(raw, Describe == null ? default : DescribeEntry));
                Native.Check(Native.tb_tools_on_saves(raw, Save == null ? default : SaveEntry, Load == null ? default : LoadEntry));
            }
            return host.Bindings.Begin(0);
        }

        private bool End(bool goesOn)
        {
            ExceptionDispatchInfo? thrown = failure;
            failure = null;
            thrown?.Throw();
            return goesOn;
        }
    }

    /// <summary>What a game lists its objects in, until its delegate returns. An object's name must be the same in each run.</summary>
    public sealed class Objects
    {
        private IntPtr raw;

        private Objects(IntPtr raw) => this.raw = raw;

        /// <summary>Gives an object a field that is a number.</summary>
        public void Set(string name, string field, double value) => Native.Check(Native.tb_objects_number(raw, name, field, value));

        /// <summary>The same for a text.</summary>
        public void Set(string name, string field, string value) => Native.Check(Native.tb_objects_text(raw, name, field, value));

        /// <summary>The same for any value, as JSON, such as <c>true</c> or <c>[1, 2]</c>.</summary>
        public void SetJson(string name, string field, string json) => Native.Check(Native.tb_objects_json(raw, name, field, json));

        internal static void Lend(IntPtr raw, Action<Objects> describe)
        {
            var objects = new Objects(raw);
            try
            {
                describe(objects);
            }
            finally
            {
                objects.raw = IntPtr.Zero;
            }
        }
    }

    /// <summary>A link to the <c>towbar dev</c> that has started the game, for a game with two sides. <see cref="Tools"/> serves one with a single host.</summary>
    public sealed class DevLink : IDisposable
    {
        private readonly tb_dev raw;

        private DevLink(tb_dev raw) => this.raw = raw;

        /// <summary>Null if the game was started in another way.</summary>
        public static DevLink? Connect() => Native.tb_dev_new() is { IsInvalid: false } raw ? new DevLink(raw) : null;

        /// <summary>If there is a new build: the usual plan, with the author's mods in it. Reload it between ticks, and then <see cref="Answer"/>.</summary>
        public Plan? NextPlan(Plan usual) => Native.tb_dev_next_plan(raw, usual.Raw) is { IsInvalid: false } plan ? new Plan(plan) : null;

        /// <summary>Says why the latest build is not running, or with null that it is.</summary>
        public void Answer(string? error) => Native.Check(Native.tb_dev_answer(raw, error));

        /// <inheritdoc/>
        public void Dispose() => raw.Dispose();
    }
}
