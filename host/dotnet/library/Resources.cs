using System;
using System.Collections.Generic;
using Towbar.Interop;

namespace Towbar
{
    /// <summary>The files of the game and its mods, as one plan has them. Any threads may read it at once. Paths use <c>/</c> and ignore letter case.</summary>
    public sealed unsafe class Resources : IDisposable
    {
        private readonly tb_resources raw;

        internal Resources(tb_resources raw) => this.raw = Native.Made(raw);

        /// <summary>In bytes. Null if there is no such resource.</summary>
        public ulong? Size(string path)
        {
            ulong size;
            return Native.tb_resources_find(raw, path, &size) ? size : null;
        }

        /// <summary>The id of the mod that supplies a path. It is empty if a pack of the game's does.</summary>
        /// <exception cref="TowbarException">There is no such resource.</exception>
        public string Owner(string path) => Native.Text(Native.tb_resources_owner(raw, path));

        /// <summary>The whole of a resource, checked against its hash. Null if there is none.</summary>
        /// <exception cref="TowbarException">It is damaged.</exception>
        public byte[]? Read(string path) => Size(path) == null ? null : Native.Bytes(Native.tb_resources_read(raw, path));

        /// <summary>Fills a buffer from an offset on. Returns how many bytes that was, which is fewer only at the end.</summary>
        /// <exception cref="TowbarException">There is no such resource, or it is damaged.</exception>
        public int Read(string path, ulong offset, Span<byte> buffer)
        {
            nuint copied = 0;
            fixed (byte* data = buffer) Native.Check(Native.tb_resources_read_range(raw, path, offset, data, (nuint)buffer.Length, &copied));
            return (int)copied;
        }

        /// <summary>The paths that begin with a prefix, in alphabetical order.</summary>
        public IReadOnlyList<string> List(string prefix) => Native.Lines(Native.tb_resources_list(raw, prefix));

        /// <summary>The host and its other resources live on.</summary>
        public void Dispose() => raw.Dispose();
    }
}
