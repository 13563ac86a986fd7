using System;
using System.Collections.Generic;
using Towbar.Interop;

namespace Towbar
{
    /// <summary>Values by object and field, whose meaning is the engine's. The server and each client have one.</summary>
    public sealed unsafe class Replica : IDisposable
    {
        private readonly tb_replica raw = Native.Made(Native.tb_replica_new());

        /// <summary>A field's value, if it has one.</summary>
        public byte[]? Get(ulong key, uint field)
        {
            nuint size = 0;
            byte* data = Native.tb_replica_get(raw, key, field, &size);
            byte[]? value = data == null ? null : Native.Bytes(data, size);
            GC.KeepAlive(raw);
            return value;
        }

        /// <summary>Sets a field, on the server. One that is not reliable may be missed while it keeps changing.</summary>
        public void Set(ulong key, uint field, ReadOnlySpan<byte> value, bool isReliable = true)
        {
            fixed (byte* data = value) Native.Check(Native.tb_replica_set(raw, key, field, data, (nuint)value.Length, isReliable));
        }

        /// <summary>Removes an object with all its fields, on the server.</summary>
        public void Remove(ulong key) => Native.Check(Native.tb_replica_remove(raw, key));

        /// <summary>What every client is sent in this tick: reliably, unless that is empty, and as packets that may be lost.</summary>
        public (byte[] Reliable, IReadOnlyList<byte[]> Datagrams) TakeOutgoing() =>
            (Native.Bytes(Native.tb_replica_take_outgoing(raw)), Native.All(raw, Datagram));

        /// <summary>What a client that has just joined is sent reliably.</summary>
        public byte[] WholeState() => Native.Bytes(Native.tb_replica_whole_state(raw));

        /// <summary>Takes in a packet of either kind, on a client. Returns what it has changed, where an object that is gone has no field.</summary>
        /// <exception cref="TowbarException">It is damaged. Leave the server.</exception>
        public IReadOnlyList<(ulong Key, uint? Field)> Receive(ReadOnlySpan<byte> packet)
        {
            fixed (byte* data = packet) Native.Check(Native.tb_replica_receive(raw, data, (nuint)packet.Length));
            var updates = new List<(ulong, uint?)>();
            for (tb_update* it; (it = Native.tb_replica_next_update(raw)) != null;) updates.Add((it->@object, it->is_gone ? null : it->field));
            return updates;
        }

        /// <inheritdoc/>
        public void Dispose() => raw.Dispose();

        private byte[]? Datagram(nuint index)
        {
            nuint size = 0;
            byte* data = Native.tb_replica_datagram(raw, index, &size);
            return data == null ? null : Native.Bytes(data, size);
        }
    }
}
