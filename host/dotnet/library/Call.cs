using System;
using Towbar.Interop;

#pragma warning disable CA1716 // It has this name in each of Towbar's languages.

namespace Towbar
{
    /// <summary>The call of a mod's that the game is serving. Its members throw while there is none.</summary>
    public readonly unsafe struct Call
    {
        private readonly Bindings bindings;

        internal Call(Bindings bindings) => this.bindings = bindings;

        /// <summary>Whether a mod is calling the game just now.</summary>
        public bool IsUnderWay => bindings.CurrentCall != IntPtr.Zero;

        /// <summary>The calling mod's number.</summary>
        public int Mod => (int)Native.tb_call_mod(Raw);

        /// <summary>Whether the mod is in its <c>start</c> hook, where it registers things and must change nothing.</summary>
        public bool IsStarting => Native.tb_call_is_starting(Raw);

        internal IntPtr Raw => bindings.RawHost != IntPtr.Zero && IsUnderWay
            ? bindings.CurrentCall
            : throw new TowbarException(ErrorKind.WrongTime, "no mod is calling the game");

        /// <summary>Charges fuel for work that grows with the arguments. Charge first, and let the exception pass.</summary>
        /// <exception cref="RefusedException">The mod is out of fuel.</exception>
        public void Charge(ulong fuel) => Check(Native.tb_call_charge(Raw, fuel));

        /// <summary>Writes a line in the mod's name, under its quota.</summary>
        public void Log(Level level, string text)
        {
            IntPtr raw = Raw;
            Native.Check(Native.WithText(text, it => Native.tb_call_log(raw, (uint)level, it)));
        }

        /// <summary>Reads a resource from the packs, and charges for its size.</summary>
        /// <exception cref="RefusedException">There is no such resource, or the mod is out of fuel.</exception>
        public byte[] ReadResource(string path)
        {
            IntPtr raw = Raw;
            return Native.WithText(path, it =>
            {
                byte* data;
                nuint size;
                Check(Native.tb_call_read_resource(raw, it, &data, &size));
                return Native.Bytes(data, size);
            });
        }

        internal static void Check(int status)
        {
            if (status != 0) throw new RefusedException((ErrorKind)status, Native.LastError);
        }
    }
}
