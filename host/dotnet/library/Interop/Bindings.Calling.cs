using System;

namespace Towbar.Interop
{
    /// <summary>For generated code: who gets a call, and when.</summary>
    public readonly struct Route
    {
        internal readonly Callback? Callback;
        internal readonly int? Mod;
        internal readonly bool IsLater;

        private Route(Callback? callback, int? mod, bool isLater) => (Callback, Mod, IsLater) = (callback, mod, isLater);

        /// <summary>Each mod that has the hook.</summary>
        public static Route ToAll => default;

        /// <summary>The same, once the calling mod has returned.</summary>
        public static Route Later => new(null, null, true);

        /// <summary>The mod that has this number.</summary>
        public static Route ToMod(int mod) => new(null, mod, false);

        /// <summary>A callback.</summary>
        public static Route To(Callback callback) => new(callback, null, false);

        /// <summary>The same, once the calling mod has returned.</summary>
        public static Route LaterTo(Callback callback) => new(callback, null, true);
    }

    public abstract unsafe partial class Bindings
    {
        /// <summary>Starts anything in which mods may run.</summary>
        public Frame Begin(int argumentCount) => new(this, argumentCount);

        /// <summary>For generated code: one call to mods, with the memory of its arguments.</summary>
        public readonly ref struct Frame
        {
            private readonly Bindings bindings;
            private readonly (int, int) mark, outerFloor;
            private readonly bool wasReading;
            private readonly Place arguments;

            internal Frame(Bindings bindings, int argumentCount)
            {
                Host = bindings.RawHost;
                (this.bindings, mark, outerFloor, wasReading) = (bindings, bindings.room.Mark, bindings.floor, bindings.isReadingAnswer);
                arguments = bindings.room.Allocate(argumentCount * 8);
                bindings.floor = bindings.room.Mark;
                bindings.depth++;
            }

            internal IntPtr Host { get; }

            /// <summary>Room for an argument.</summary>
            public Place Argument(int index, int size)
            {
                Place place = bindings.room.Allocate(size);
                arguments.At(index * 8).PointTo(place);
                return place;
            }

            /// <summary>Runs a hook or a callback. Returns how many mods it reached or, if it has a result, answered.</summary>
            public int Run(int callee, Route route, Place answer)
            {
                var signature = (tb_signature*)bindings.Api.Callees[callee];
                var given = (void**)arguments.Address;
                Seal();
                if (route.IsLater)
                {
                    IntPtr call = new Call(bindings).Raw;
                    if (route.Callback is { IsAlive: false }) return 0;
                    Call.Check(route.Callback is { } later
                        ? Native.tb_call_raise_callback(call, later.Raw, &signature->shape, given)
                        : Native.tb_call_raise(call, signature, given));
                    return 0;
                }
                if (route.Callback is { } callback)
                {
                    return Native.tb_host_invoke(Host, callback.Raw, &signature->shape, given, answer.Address) ? 1 : 0;
                }
                if (route.Mod is int mod)
                {
                    return Native.tb_host_ask(Host, (nuint)mod, signature, given, answer.Address) ? 1 : 0;
                }
                return (int)Native.tb_host_emit(Host, signature, given);
            }

            /// <summary>Sends an event. Returns false if a mod has cancelled it.</summary>
            public bool Send(int callee, int type, Place sent)
            {
                Seal();
                return Native.tb_host_send(Host, (tb_signature*)bindings.Api.Callees[callee], bindings.Api.Types + type, sent.Address);
            }

            /// <summary>Frees the arguments.</summary>
            public void Dispose()
            {
                bindings.room.Rewind(mark);
                (bindings.floor, bindings.isReadingAnswer) = (outerFloor, wasReading);
                if (--bindings.depth == 0 && bindings.isUntidy) bindings.Tidy();
            }

            /// <summary>The arguments must outlast the calls that mods make meanwhile.</summary>
            private void Seal() => (bindings.floor, bindings.isReadingAnswer) = (bindings.room.Mark, true);
        }
    }
}
