using System;
using Towbar.Interop;

namespace Towbar
{
    /// <summary>A channel with an item for each object that has a slot.</summary>
    public readonly unsafe struct Slots<TItem, TObject> where TItem : unmanaged where TObject : class
    {
        private readonly Bindings bindings;
        private readonly tb_channel* channel;
        private readonly int top;

        internal Slots(Bindings bindings, IntPtr channel, int top)
        {
            (this.bindings, this.top) = (bindings, top);
            this.channel = (tb_channel*)channel;
        }

        /// <summary>The item in each slot, until the host is next used. A mod may have stored any numbers.</summary>
        public Span<TItem> Items
        {
            get
            {
                nuint count;
                void* items = Native.tb_channel_items(bindings.RawHost, channel, &count);
                return new Span<TItem>(items, (int)count);
            }
        }

        /// <summary>Each slot's generation, or 0 if it is free, until the host is next used.</summary>
        public ReadOnlySpan<uint> Generations
        {
            get
            {
                nuint count;
                uint* generations = Native.tb_channel_generations(bindings.RawHost, channel, &count);
                return new ReadOnlySpan<uint>(generations, (int)count);
            }
        }

        /// <summary>Gives an object a slot, unless it has one. A new one starts as zeros.</summary>
        public Slot Add(TObject value)
        {
            uint index, generation;
            Native.Check(Native.tb_channel_add(bindings.RawHost, channel, bindings.GiveOut(top, value), &index, &generation));
            return new Slot(index, generation);
        }

        /// <summary>Frees an object's slot, as retiring it does. Returns whether it had one.</summary>
        public bool Remove(TObject value) =>
            bindings.KnownKey(top, value) is ulong key && Native.tb_channel_remove(bindings.RawHost, channel, key);

        /// <summary>An object's slot, if it has one.</summary>
        public Slot? SlotOf(TObject value)
        {
            uint index, generation;
            if (bindings.KnownKey(top, value) is not ulong key) return null;
            return Native.tb_channel_slot_of(bindings.RawHost, channel, key, &index, &generation) ? new Slot(index, generation) : null;
        }

        /// <summary>The object in a slot, if that is still of this generation.</summary>
        public TObject? ObjectIn(Slot slot)
        {
            ulong key;
            bool isThere = Native.tb_channel_object_in(bindings.RawHost, channel, slot.Index, slot.Generation, &key);
            return isThere ? bindings.ObjectWith(top, key) as TObject : null;
        }
    }

    /// <summary>A channel of events.</summary>
    public readonly unsafe struct Ring<TItem> where TItem : unmanaged
    {
        private readonly Bindings bindings;
        private readonly tb_channel* channel;

        internal Ring(Bindings bindings, IntPtr channel)
        {
            this.bindings = bindings;
            this.channel = (tb_channel*)channel;
        }

        /// <summary>How many events have ever not fitted.</summary>
        public ulong Dropped => Native.tb_ring_dropped(bindings.RawHost, channel);

        /// <summary>Returns how many fitted in this tick. The rest are counted, and the log says so.</summary>
        public int Send(ReadOnlySpan<TItem> events)
        {
            fixed (TItem* first = events) return (int)Native.tb_ring_send(bindings.RawHost, channel, first, (nuint)events.Length);
        }

        /// <summary>The events of this tick and the last that are new to you, until the host is next used.</summary>
        public ReadOnlySpan<TItem> Receive()
        {
            nuint count;
            void* events = Native.tb_ring_receive(bindings.RawHost, channel, &count);
            return new ReadOnlySpan<TItem>(events, (int)count);
        }
    }
}
