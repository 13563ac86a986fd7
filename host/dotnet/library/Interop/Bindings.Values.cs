using System;
using System.Collections.Generic;
using System.Text;

namespace Towbar.Interop
{
    // A string or a list is a pointer and a count. One that is null is written as an empty one.
    public abstract unsafe partial class Bindings
    {
        /// <summary>For a map whose keys are bytes.</summary>
        protected static IEqualityComparer<byte[]> BytesComparer { get; } = new ByContent();

        /// <summary>What is thrown for a null where the IDL has no option.</summary>
        protected static Exception Missing(string type) => new InvalidOperationException($"A {type} is null, where the IDL has no option.");

        /// <summary>That of an array, whose length the IDL gives.</summary>
        protected static int RequireCount(int? count, int wanted) =>
            count == wanted ? wanted : throw new InvalidOperationException($"An array has {count ?? 0} items, and the IDL says {wanted}.");

        /// <summary>It allocates nothing for an empty one.</summary>
        protected static T[] NewArray<T>(int count) => count == 0 ? Array.Empty<T>() : new T[count];

        /// <summary>Where its items are, and how many.</summary>
        protected static (Place Items, int Count) ReadSequence(Place place) => (place.Target, (int)place.At(8).Read<long>());

        /// <summary>The string at a place.</summary>
        protected static string ReadText(Place place) => Encoding.UTF8.GetString(BytesAt(place));

        /// <summary>The bytes at a place.</summary>
        protected static byte[] ReadBytes(Place place) => BytesAt(place).ToArray();

        /// <summary>Marks an option as present. Returns the place of its value.</summary>
        protected static Place WritePresent(Place place, int offset)
        {
            place.Write(true);
            return place.At(offset);
        }

        /// <summary>Zeros, which last until the value has reached the mods.</summary>
        protected Place Allocate(int size) => room.Allocate(size);

        /// <summary>Makes room for a value that lies behind a pointer.</summary>
        protected Place WriteBox(Place place, int size)
        {
            place.PointTo(room.Allocate(size));
            return place.Target;
        }

        /// <summary>Makes room for its items.</summary>
        protected (Place Items, int Count) WriteSequence(Place place, int? count, int itemSize)
        {
            place.PointTo(room.Allocate((long)(count ?? 0) * itemSize));
            place.At(8).Write<long>(count ?? 0);
            return ReadSequence(place);
        }

        /// <summary>Puts a string at a place.</summary>
        protected void WriteText(Place place, string? text)
        {
            (Place items, int count) = WriteSequence(place, Encoding.UTF8.GetByteCount(text ?? ""), 1);
            Encoding.UTF8.GetBytes(text, new Span<byte>(items.Address, count));
        }

        /// <summary>Puts bytes at a place.</summary>
        protected void WriteBytes(Place place, byte[]? bytes)
        {
            (Place items, int count) = WriteSequence(place, bytes?.Length, 1);
            bytes.AsSpan().CopyTo(new Span<byte>(items.Address, count));
        }

        private static ReadOnlySpan<byte> BytesAt(Place place) => new(place.Target.Address, ReadSequence(place).Count);

        private sealed class ByContent : IEqualityComparer<byte[]>
        {
            public bool Equals(byte[] x, byte[] y) => x.AsSpan().SequenceEqual(y);

            public int GetHashCode(byte[] obj) => Any.HashOf(obj);
        }
    }
}
