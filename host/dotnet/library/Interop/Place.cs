using System.Runtime.CompilerServices;

namespace Towbar.Interop
{
    /// <summary>For generated code: where a value lies in the memory that the C library reads and writes.</summary>
    public readonly unsafe struct Place
    {
        internal readonly byte* Address;

        internal Place(void* address) => Address = (byte*)address;

        /// <summary>Whether it is nowhere.</summary>
        public bool IsNull => Address == null;

        /// <summary>Where the pointer that lies here leads.</summary>
        public Place Target => new(*(void**)Address);

        /// <summary>So many bytes further on.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Place At(int offset) => new(Address + offset);

        /// <summary>What lies here.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public T Read<T>() where T : unmanaged => *(T*)Address;

        /// <summary>Puts a value here.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Write<T>(T value) where T : unmanaged => *(T*)Address = value;

        internal void PointTo(Place target) => *(void**)Address = target.Address;
    }
}
