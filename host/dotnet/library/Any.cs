using System;
using System.Collections.Generic;
using System.Linq;

#pragma warning disable CA1716, CA1720 // The cases have the names that the IDL gives them.

namespace Towbar
{
    /// <summary>The IDL's <c>any</c>: a value whose type is known only as the game runs. Two are equal if they hold the same.</summary>
    public abstract class Any
    {
        private Any() { }

        private protected abstract object? Held { get; }

        /// <summary>A <see cref="Boolean"/>.</summary>
        public static implicit operator Any(bool value) => new Boolean(value);

        /// <summary>An <see cref="Integer"/>.</summary>
        public static implicit operator Any(long value) => new Integer(value);

        /// <summary>A <see cref="Float"/>.</summary>
        public static implicit operator Any(double value) => new Float(value);

        /// <summary>A <see cref="Text"/>.</summary>
        public static implicit operator Any(string value) => new Text(value);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => (this, obj) switch
        {
            (Bytes a, Bytes b) => a.Value.AsSpan().SequenceEqual(b.Value),
            (Float a, Float b) => BitConverter.DoubleToInt64Bits(a.Value) == BitConverter.DoubleToInt64Bits(b.Value),
            (Object a, Object b) => ReferenceEquals(a.Value, b.Value),
            (List a, List b) => a.Value.SequenceEqual(b.Value),
            (Map a, Map b) => a.Value.Keys.SequenceEqual(b.Value.Keys) && a.Value.Values.SequenceEqual(b.Value.Values),
            (_, Any other) => other is not Object && Equals(Held, other.Held),
            _ => false,
        };

        /// <inheritdoc/>
        public override int GetHashCode() => this switch
        {
            Bytes bytes => HashOf(bytes.Value),
            // A number's own hash is one that a mod could choose its keys by, to make a map slow.
            Integer whole => HashCode.Combine((int)whole.Value, (int)(whole.Value >> 32)),
            Float real => new Integer(BitConverter.DoubleToInt64Bits(real.Value)).GetHashCode(),
            List list => list.Value.Aggregate(1, HashCode.Combine),
            Map map => map.Value.Aggregate(2, (hash, entry) => HashCode.Combine(hash, entry.Key, entry.Value)),
            _ => Held?.GetHashCode() ?? 0,
        };

        /// <inheritdoc/>
        public override string ToString() => Held?.ToString() ?? "nothing";

        internal static int HashOf(byte[] bytes) => bytes.Aggregate(0, HashCode.Combine);

        /// <summary>No value.</summary>
        public sealed class Nothing : Any
        {
            private protected override object? Held => null;
        }

        /// <summary>A case that holds a value.</summary>
        public abstract class Holding<T> : Any
        {
            private protected Holding(T value) => Value = value;

            /// <summary>What it holds.</summary>
            public T Value { get; }

            private protected override object? Held => Value;
        }

#pragma warning disable CS1591 // Each holds what its name says.
        public sealed class Boolean : Holding<bool>
        {
            public Boolean(bool value) : base(value) { }
        }

        public sealed class Integer : Holding<long>
        {
            public Integer(long value) : base(value) { }
        }

        public sealed class Float : Holding<double>
        {
            public Float(double value) : base(value) { }
        }

        public sealed class Text : Holding<string>
        {
            public Text(string value) : base(value) { }
        }

        public sealed class Bytes : Holding<byte[]>
        {
            public Bytes(byte[] value) : base(value) { }
        }

        /// <summary>An object of any of the API's classes.</summary>
        public sealed class Object : Holding<object>
        {
            public Object(object value) : base(value) { }
        }

        public sealed class List : Holding<IReadOnlyList<Any>>
        {
            public List(IReadOnlyList<Any> value) : base(value) { }
        }

        public sealed class Map : Holding<IReadOnlyDictionary<Any, Any>>
        {
            public Map(IReadOnlyDictionary<Any, Any> value) : base(value) { }
        }
    }
}
