using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

#pragma warning disable CS0649 // The C library fills these in.

namespace Towbar.Interop
{
    internal unsafe struct tb_str
    {
        public byte* data;
        public nuint size;
    }

    internal unsafe struct tb_member
    {
        public tb_type* type;
        public uint offset;
        public uint padding;
    }

    internal unsafe struct tb_type
    {
        public uint kind;
        public uint size;
        public uint member_count;
        public tb_member* members;
    }

    /// <summary>An object of the C library's, which any thread may free.</summary>
    internal abstract class Owned : SafeHandle
    {
        protected Owned() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected abstract void Free();

        protected override bool ReleaseHandle()
        {
            Free();
            return true;
        }
    }

    /// <summary>Turns what the C library returns into values and exceptions.</summary>
    internal static unsafe partial class Native
    {
        private const string Library = "towbar_host";

        /// <summary>The C library's TB_NO_MOD.</summary>
        internal const uint NoMod = uint.MaxValue;

        internal static string LastError => Text(tb_last_error());

        internal static void Check(int status)
        {
            if (status != 0) throw new TowbarException((ErrorKind)status, LastError);
        }

        internal static T Made<T>(T made) where T : Owned =>
            made.IsInvalid ? throw new TowbarException(ErrorKind.Failed, LastError) : made;

        internal static string? OptionalText(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        internal static string Text(byte* text) => OptionalText(text) ?? "";

        internal static string[] Lines(string text) => text.Length == 0 ? Array.Empty<string>() : text.Split('\n');

        internal static byte[] Bytes(byte* data, nuint size) => new ReadOnlySpan<byte>(data, checked((int)size)).ToArray();

        internal static byte[] Bytes(tb_blob blob)
        {
            using (Made(blob)) return Bytes(tb_blob_data(blob), tb_blob_size(blob));
        }

        internal static string Text(tb_blob blob) => Encoding.UTF8.GetString(Bytes(blob));

        internal static string[] Lines(tb_blob blob) => Lines(Text(blob).TrimEnd('\n'));

        /// <summary>Counts from 0 until there is no item. What an item points to belongs to <paramref name="owner"/>.</summary>
        internal static List<T> All<T>(Owned owner, Func<nuint, T?> itemAt) where T : class
        {
            var all = new List<T>();
            while (itemAt((nuint)all.Count) is { } item) all.Add(item);
            GC.KeepAlive(owner);
            return all;
        }

        internal static T WithText<T>(string text, Func<tb_str, T> use)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(text);
            fixed (byte* data = bytes) return use(new tb_str { data = data, size = (nuint)bytes.Length });
        }

        /// <summary>Lends an array of C strings.</summary>
        internal static T WithTexts<T>(IEnumerable<string> texts, Func<IntPtr, nuint, T> use)
        {
            var all = new List<IntPtr>();
            try
            {
                foreach (string text in texts) all.Add(Marshal.StringToCoTaskMemUTF8(text));
                fixed (IntPtr* first = all.ToArray()) return use((IntPtr)first, (nuint)all.Count);
            }
            finally
            {
                all.ForEach(Marshal.FreeCoTaskMem);
            }
        }
    }
}
