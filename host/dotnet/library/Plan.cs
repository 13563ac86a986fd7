using System;
using System.Collections.Generic;
using Towbar.Interop;

namespace Towbar
{
    /// <summary>Mods in load order, and which native code the player trusts.</summary>
    public sealed unsafe class Plan : IDisposable
    {
        internal readonly tb_plan Raw;

        /// <summary>Plans to run these folders or zips in this order. A broken one keeps its place, skipped.</summary>
        public Plan(IEnumerable<string> paths) : this(Native.WithTexts(paths, (all, count) => Native.tb_plan_new((byte**)all, count))) { }

        internal Plan(tb_plan raw) => Raw = Native.Made(raw);

        /// <summary>Whether this build of Towbar has the compiled tier. Without it, every runtime is <c>wamr</c>.</summary>
        public static bool CanCompile => Native.tb_can_compile();

        /// <summary>Trusts the native library that has this SHA-256. It runs only for a mod with no wasm.</summary>
        public Plan AllowLibrary(string sha256) => After(Native.tb_plan_allow_library(Raw, sha256));

        /// <summary>Trusts every native library, and runs it in place of a mod's wasm.</summary>
        public Plan PreferNative(bool prefer) => After(Native.tb_plan_prefer_native(Raw, prefer));

        /// <summary>Chooses what runs wasm: <c>wamr</c>, <c>auto</c> or <c>wasmtime</c>.</summary>
        public Plan Runtime(string runtime) => After(Native.tb_plan_runtime(Raw, runtime));

        /// <summary>Names the player's language, such as <c>pt-BR</c>. A catalog's plan has it already.</summary>
        public Plan Language(string tag) => After(Native.tb_plan_language(Raw, tag));

        /// <summary>Names the game's home, where mods' storage and the markers of crashes lie. A catalog's plan has it already.</summary>
        public Plan InHome(string home) => After(Native.tb_plan_in_home(Raw, home));

        /// <summary>A line for each way in which it differs from the mods of what <see cref="Host.Save"/> gave.</summary>
        public IReadOnlyList<string> Mismatches(ReadOnlySpan<byte> saved)
        {
            fixed (byte* data = saved) return Native.Lines(Native.tb_plan_mismatches(Raw, data, (nuint)saved.Length));
        }

        /// <summary>What was prepared from it lives on.</summary>
        public void Dispose() => Raw.Dispose();

        private Plan After(int status)
        {
            Native.Check(status);
            return this;
        }
    }
}
