using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Towbar.Interop
{
    /// <summary>The objects of one line of classes that mods may have handles to. It keeps them from being collected.</summary>
    internal sealed class ObjectTable : IEqualityComparer<object>
    {
        private readonly Dictionary<object, int> keys;
        private readonly List<object?> objects = new();
        private readonly Stack<int> free = new();

        public ObjectTable() => keys = new Dictionary<object, int>(this);

        public object? this[ulong key] => key < (ulong)objects.Count ? objects[(int)key] : null;

        public bool TryGetKey(object value, out ulong key)
        {
            bool isKnown = keys.TryGetValue(value, out int found);
            key = (ulong)found;
            return isKnown;
        }

        public ulong Add(object value)
        {
            if (!keys.TryGetValue(value, out int key))
            {
                if (!free.TryPop(out key))
                {
                    key = objects.Count;
                    objects.Add(null);
                }
                objects[key] = value;
                keys.Add(value, key);
            }
            return (ulong)key;
        }

        /// <summary>It gets another key if it is added again. The old one still leads to it, until that is freed.</summary>
        public void Retire(object value) => keys.Remove(value);

        public void Free(ulong key)
        {
            if (this[key] is not { } value) return;
            if (TryGetKey(value, out ulong current) && current == key) keys.Remove(value);
            objects[(int)key] = null;
            free.Push((int)key);
        }

        bool IEqualityComparer<object>.Equals(object x, object y) => ReferenceEquals(x, y);

        int IEqualityComparer<object>.GetHashCode(object obj) => RuntimeHelpers.GetHashCode(obj);
    }
}
