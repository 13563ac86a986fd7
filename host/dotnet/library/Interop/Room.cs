using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Towbar.Interop
{
    /// <summary>Memory for values on their way to a mod. It is a stack, since calls nest, and the collector never sees it.</summary>
    internal sealed unsafe class Room
    {
        private const int BlockBytes = 64 << 10;

        private readonly IntPtr block = Marshal.AllocHGlobal(BlockBytes);

        /// <summary>What did not fit in the block.</summary>
        private readonly List<IntPtr> large = new();

        private int used;

        public (int Used, int Large) Mark => (used, large.Count);

        /// <summary>It holds zeros.</summary>
        public Place Allocate(long size)
        {
            int bytes = checked((int)((size + 15) & ~15));
            byte* memory = (byte*)block + used;
            if (bytes <= BlockBytes - used)
            {
                used += bytes;
            }
            else
            {
                large.Add(Marshal.AllocHGlobal(bytes));
                memory = (byte*)large[^1];
            }
            new Span<byte>(memory, bytes).Clear();
            return new Place(memory);
        }

        public void Rewind((int Used, int Large) mark)
        {
            used = mark.Used;
            while (large.Count > mark.Large)
            {
                Marshal.FreeHGlobal(large[^1]);
                large.RemoveAt(large.Count - 1);
            }
        }

        public void Free()
        {
            Rewind(default);
            Marshal.FreeHGlobal(block);
        }
    }
}
