using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Towbar.Interop
{
    /// <summary>For generated code: the base of the class that serves the mods of one host.</summary>
    public abstract unsafe partial class Bindings
    {
        /// <summary>What a mod pays for a refusal, since an exception is slow.</summary>
        private const ulong RefusalFuel = 10_000;

        internal readonly Api Api;
        internal readonly List<Callback> Callbacks = new();

        private readonly int thread = Environment.CurrentManagedThreadId;
        private readonly List<Exception> failures = new();
        private Room room = null!;
        private GCHandle self;
        private IntPtr host;

        /// <summary>What the calls to mods that are under way take of the room.</summary>
        private (int, int) floor;

        /// <summary>How many of those there are.</summary>
        private int depth;

        private bool isReadingAnswer;
        private int callbacksAtLastSweep = 8;

        /// <summary>For a game with this API.</summary>
        protected Bindings(Api api)
        {
            Api = api;
            tables = new ObjectTable?[api.Classes.Count];
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        internal delegate int ServeCallback(IntPtr call, void* arguments, void* result);

        internal event Action<Exception>? Failed;

        /// <summary>The call that is being served, or zero.</summary>
        internal IntPtr CurrentCall { get; private set; }

        /// <summary>The link that is using the host, if one is.</summary>
        internal Tools? Tools { get; set; }

        internal bool IsOpen => host != IntPtr.Zero;

        internal IntPtr RawHost
        {
            get
            {
                if (!IsOpen) throw new ObjectDisposedException(nameof(Host));
                if (thread == Environment.CurrentManagedThreadId) return host;
                throw new TowbarException(ErrorKind.WrongTime, "a host stays on the thread that made it");
            }
        }

        internal static Bindings Of(IntPtr game) => (Bindings)GCHandle.FromIntPtr(game).Target;

        [MonoPInvokeCallback(typeof(ServeCallback))]
        internal static int OnCall(IntPtr call, void* arguments, void* result)
        {
            nuint function;
            Bindings bindings = Of((IntPtr)Native.tb_call_target(call, &function));
            return bindings.Answer(call, (int)function, new Place(arguments), new Place(result));
        }

        internal void Open(Side side, Prepared prepared)
        {
            if (prepared.Api != Api) throw new ArgumentException("The mods were prepared for another API.", nameof(prepared));
            self = GCHandle.Alloc(this);
            host = Native.tb_host_new((uint)side + 1, prepared.Raw, (void*)GCHandle.ToIntPtr(self));
            if (!IsOpen)
            {
                self.Free();
                throw new TowbarException(ErrorKind.Failed, Native.LastError);
            }
            room = new Room();
        }

        internal void Close()
        {
            if (depth > 0) throw new TowbarException(ErrorKind.WrongTime, "the host is in use, so it cannot be disposed of yet");
            using (Begin(0)) Native.Check(Native.tb_host_stop(host));
            Native.Check(Native.tb_host_free(host));
            Callbacks.ForEach(callback => callback.Dispose());
            Callbacks.Clear();
            ForgetObjects();
            host = IntPtr.Zero;
            room.Free();
            self.Free();
        }

        /// <summary>Calls the game's method.</summary>
        protected abstract void Serve(int number, Place arguments, Place result);

        private int Answer(IntPtr call, int function, Place arguments, Place result)
        {
            (IntPtr outer, bool wasReading) = (CurrentCall, isReadingAnswer);
            (CurrentCall, isReadingAnswer) = (call, false);
            int status = 0;
            try
            {
                // The C library has read the last call's result by now.
                room.Rewind(floor);
                Serve(function, arguments, result);
            }
            catch (Exception exception)
            {
                status = Refuse(call, exception);
            }
            (CurrentCall, isReadingAnswer) = (outer, wasReading);
            return status;
        }

        private int Refuse(IntPtr call, Exception exception)
        {
            if (exception is RefusedException refusal)
            {
                _ = Native.tb_call_charge(call, RefusalFuel);
                return Native.WithText(refusal.Message, text => Native.tb_call_refuse(call, (int)refusal.Kind, text));
            }
            Note(exception);
            return Native.WithText(exception.Message ?? "", text => Native.tb_call_abort(call, text));
        }

        private void Note(Exception failure)
        {
            failures.Add(failure);
            isUntidy = true;
        }

        internal void Keep(Callback callback)
        {
            Callbacks.Add(callback);
            isUntidy |= Callbacks.Count > 2 * callbacksAtLastSweep;
        }

        /// <summary>Does what had to wait until no mod was running.</summary>
        private void Tidy()
        {
            isUntidy = false;
            FreeKeys();
            if (Callbacks.Count > 2 * callbacksAtLastSweep)
            {
                Callbacks.RemoveAll(callback => callback.DisposeIfDead());
                callbacksAtLastSweep = Math.Max(8, Callbacks.Count);
            }
            if (failures.Count == 0) return;
            Exception[] untold = failures.ToArray();
            failures.Clear();
            foreach (Exception failure in untold) Failed?.Invoke(failure);
        }
    }
}
