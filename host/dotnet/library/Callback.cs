using System;
using Towbar.Interop;

namespace Towbar
{
    /// <summary>
    /// A mod's closure. The mod frees it once you have disposed of it. The collector has no part in that,
    /// since a mod could then tell when it runs.
    /// </summary>
    public abstract class Callback : IDisposable
    {
        private readonly Bindings bindings;

        /// <summary>For generated code: keeps one that a call has brought.</summary>
        protected Callback(Bindings bindings, Place lent)
        {
            this.bindings = bindings;
            Raw = Native.tb_callback_clone(lent.Read<IntPtr>());
            Mod = (int)Native.tb_callback_mod(Raw);
            bindings.Keep(this);
        }

        /// <summary>The number of the mod that gave it.</summary>
        public int Mod { get; }

        /// <summary>False once the mod has cancelled it or has stopped, or you have disposed of it.</summary>
        public bool IsAlive => Native.tb_callback_is_alive(Raw);

        internal IntPtr Raw { get; private set; }

        /// <summary>Lets go of it, on its host's thread.</summary>
        public void Dispose()
        {
            if (Raw == IntPtr.Zero) return;
            _ = bindings.RawHost;
            Native.tb_callback_free(Raw);
            Raw = IntPtr.Zero;
            GC.SuppressFinalize(this);
        }

        internal bool DisposeIfDead()
        {
            if (!IsAlive) Dispose();
            return Raw == IntPtr.Zero;
        }
    }
}
