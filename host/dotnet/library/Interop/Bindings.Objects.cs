using System;
using System.Collections.Generic;

namespace Towbar.Interop
{
    // The C library knows an object by a key, and by the place of the class at the top of its line.
    public abstract unsafe partial class Bindings
    {
        private readonly ObjectTable?[] tables;

        /// <summary>Retired objects, and resources that perhaps no mod holds. An answer that is on its way may still name one.</summary>
        private readonly List<(int Place, ulong Key)> doubtful = new();

        private bool isUntidy;

        /// <summary>The channel that has this number.</summary>
        public Slots<TItem, TObject> GetSlots<TItem, TObject>(int channel) where TItem : unmanaged where TObject : class =>
            new(this, Api.Channels[channel].Address, Api.Channels[channel].ClassPlace);

        /// <summary>The ring that has this number.</summary>
        public Ring<TItem> GetRing<TItem>(int channel) where TItem : unmanaged => new(this, Api.Channels[channel].Address);

        /// <summary>Whether an object is of the class at a place.</summary>
        protected abstract bool IsOf(int place, object value);

        /// <summary>Tells a resource that a mod has let go of it.</summary>
        protected abstract void ReleaseOf(int place, object value);

        /// <summary>That of an object of a lasting class.</summary>
        protected abstract ulong KeyOf(int place, object value);

        /// <summary>The object of a lasting class that has a key.</summary>
        protected abstract object? Find(int place, ulong key);

        /// <summary>Serves the C library's test of a derived class.</summary>
        protected static byte Test(IntPtr game, int top, int place, ulong key)
        {
            Bindings bindings = Of(game);
            try
            {
                return bindings.ObjectWith(top, key) is { } found && bindings.IsOf(place, found) ? (byte)1 : (byte)0;
            }
            catch (Exception exception)
            {
                bindings.Note(exception);
                return 0;
            }
        }

        /// <summary>Serves the C library's release of a resource.</summary>
        protected static void Release(IntPtr game, int place, ulong key)
        {
            Bindings bindings = Of(game);
            try
            {
                bindings.Doubt(place, key);
                if (bindings.ObjectWith(place, key) is { } found) bindings.ReleaseOf(place, found);
            }
            catch (Exception exception)
            {
                bindings.Note(exception);
            }
        }

        /// <summary>The object whose key lies at a place.</summary>
        protected object? ReadObject(Place place, int top)
        {
            ulong key = place.Read<ulong>();
            object? found = ObjectWith(top, key);
            if (found != null || isReadingAnswer) return found;
            RetireKey(top, key);
            throw new RefusedException(ErrorKind.DeadHandle, $"the {Api.Classes[top].Name} is gone");
        }

        /// <summary>Gives an object out.</summary>
        protected void WriteObject(Place place, int top, object? value) =>
            place.Write(GiveOut(top, value ?? throw Missing(Api.Classes[top].Name)));

        /// <summary>The object in an <c>any</c>.</summary>
        protected object? ReadAnyObject(Place place) => ReadObject(place, (int)place.At(8).Read<ulong>());

        /// <summary>Gives it out as the first class that it is of.</summary>
        protected void WriteAnyObject(Place place, object? value)
        {
            for (int top = 0; value != null && top < tables.Length; top++)
            {
                if (Api.Classes[top].Line is not (Line.Class or Line.Lasting) || !IsOf(top, value)) continue;
                place.Write(GiveOut(top, value));
                place.At(8).Write((ulong)top);
                return;
            }
            throw new ArgumentException("The object in an Any is of no class of the API.", nameof(value));
        }

        internal object? ObjectWith(int top, ulong key) => Api.Classes[top].Line == Line.Lasting ? Find(top, key) : tables[top]?[key];

        internal ulong GiveOut(int top, object value)
        {
            if (Api.Classes[top].Line == Line.Lasting) return KeyOf(top, value);
            ulong key = (tables[top] ??= new ObjectTable()).Add(value);
            if (Api.Classes[top].Line == Line.Resource) Doubt(top, key);
            return key;
        }

        /// <summary>It has none if it has not been given out.</summary>
        internal ulong? KnownKey(int top, object value)
        {
            if (Api.Classes[top].Line == Line.Lasting) return IsOf(top, value) ? KeyOf(top, value) : null;
            return tables[top] is { } table && table.TryGetKey(value, out ulong key) ? key : null;
        }

        internal void Retire(object value)
        {
            _ = RawHost;
            for (int top = 0; top < tables.Length; top++)
            {
                if (Api.Classes[top].Line == Line.Resource || KnownKey(top, value) is not ulong key) continue;
                RetireKey(top, key);
                if (tables[top] is not { } table) continue;
                table.Retire(value);
                Doubt(top, key);
            }
        }

        internal void ForgetObjects()
        {
            Array.Clear(tables, 0, tables.Length);
            doubtful.Clear();
        }

        private void RetireKey(int top, ulong key) => Native.Check(Native.tb_host_retire(host, Api.Types + Api.Classes[top].Type, key));

        private void Doubt(int top, ulong key)
        {
            doubtful.Add((top, key));
            isUntidy = true;
        }

        private void FreeKeys()
        {
            foreach ((int top, ulong key) in doubtful)
            {
                (_, int type, Line line) = Api.Classes[top];
                if (line != Line.Resource || !Native.tb_host_holds(host, Api.Types + type, key)) tables[top]?.Free(key);
            }
            doubtful.Clear();
        }
    }
}
