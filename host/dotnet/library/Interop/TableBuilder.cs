using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

#pragma warning disable CS1591 // Each method adds the struct of that name in the C library's headers.

namespace Towbar.Interop
{
    /// <summary>For generated code: writes a game's function table. The C library needs it for as long as the process runs.</summary>
    public sealed unsafe class TableBuilder
    {
        /// <summary>The version of the C library's structs.</summary>
        private const uint Format = 4;

        /// <summary>So that none that the C library may call is ever collected.</summary>
        private static readonly List<Delegate> Kept = new();

        private static readonly IntPtr Thunk = Keep<Bindings.ServeCallback>(Bindings.OnCall);

        private readonly tb_type* types;
        private readonly List<tb_class> classes = new();
        private readonly List<IntPtr> functions = new(), hooks = new(), values = new(), sources = new();
        private readonly Api api = new();

        public TableBuilder(int typeCount)
        {
            if (IntPtr.Size != 8) throw new PlatformNotSupportedException("Towbar needs a 64-bit process.");
            Native.tb_stay_on_thread_stack();
            types = api.Types = Store(new tb_type[typeCount]);
        }

        public void SetType(int number, Kind kind, uint size, params (int Type, uint Offset, uint Padding)[] members)
        {
            tb_member[] all = Array.ConvertAll(members, it => new tb_member { type = TypeAt(it.Type), offset = it.Offset, padding = it.Padding });
            types[number] = new tb_type { kind = (uint)kind, size = size, member_count = (uint)all.Length, members = Store(all) };
        }

        public void SetHandle(int number, Kind kind, uint size, uint place) =>
            types[number] = new tb_type { kind = (uint)kind, size = size, member_count = place };

        public void AddClass(string name, int type, bool isLasting) =>
            AddHandle(name, type, isLasting ? Line.Lasting : Line.Class, new tb_class { @base = (nuint)classes.Count });

        public void AddResource(string name, int type, ReleaseCallback release) =>
            AddHandle(name, type, Line.Resource, new tb_class { @base = (nuint)classes.Count, release = Keep(release) });

        public void AddDerived(string name, int type, uint basePlace, TestCallback test) =>
            AddHandle(name, type, Line.Derived, new tb_class { @base = basePlace, test = Keep(test) });

        public void AddChannel(string name, string shape, int? classPlace)
        {
            tb_type* type = classPlace is int place ? types + api.Classes[place].Type : null;
            api.Channels.Add(((IntPtr)Store(new tb_channel { name = Store(name), shape = Store(shape), @object = type }), classPlace ?? 0));
        }

        public void AddCallee(Signature signature, bool isHook)
        {
            api.Callees.Add((IntPtr)Store(Lower(signature)));
            if (isHook) hooks.Add(api.Callees[^1]);
        }

        public void AddFunction(Signature signature, Role role, bool givesResources, int? channel) =>
            functions.Add((IntPtr)Store(new tb_function
            {
                signature = Lower(signature),
                role = (uint)role,
                thunk = Thunk,
                gives_resources = givesResources,
                channel = channel is int number ? (tb_channel*)api.Channels[number].Address : null,
            }));

        public void AddValue(string line) => values.Add((IntPtr)Store(line));

        public void AddSource(string line) => sources.Add((IntPtr)Store(line));

        public Api Finish(string name, uint version, bool hasOneSide, bool hasNoTicks)
        {
            api.Table = (tb_api*)Store(new tb_api_and_values
            {
                api = new tb_api
                {
                    format = Format,
                    name = Store(name),
                    version = version,
                    functions = (tb_function**)Store(functions.ToArray()),
                    function_count = (nuint)functions.Count,
                    hooks = (tb_signature**)Store(hooks.ToArray()),
                    hook_count = (nuint)hooks.Count,
                    classes = Store(classes.ToArray()),
                    class_count = (nuint)classes.Count,
                },
                values = (byte**)Store(values.ToArray()),
                value_count = (nuint)values.Count,
                has_one_side = hasOneSide,
                has_no_ticks = hasNoTicks,
                sources = (byte**)Store(sources.ToArray()),
                source_count = (nuint)sources.Count,
            });
            return api;
        }

        internal static IntPtr Keep<T>(T callback) where T : Delegate
        {
            lock (Kept) Kept.Add(callback);
            return Marshal.GetFunctionPointerForDelegate(callback);
        }

        private static T* Store<T>(params T[] items) where T : unmanaged
        {
            var memory = (T*)Marshal.AllocHGlobal(sizeof(T) * items.Length + 1);
            items.CopyTo(new Span<T>(memory, items.Length));
            return memory;
        }

        private static byte* Store(string? text) => (byte*)Marshal.StringToCoTaskMemUTF8(text);

        private tb_type* TypeAt(int number) => number < 0 ? null : types + number;

        private void AddHandle(string name, int type, Line line, tb_class entry)
        {
            entry.name = Store(name);
            classes.Add(entry);
            api.Classes.Add((name, type, line));
        }

        private tb_param Lower((int Type, Passing Passing, uint Slot, uint Size) param) =>
            new() { described = TypeAt(param.Type), passing = (uint)param.Passing, slot = param.Slot, size = param.Size };

        private tb_signature Lower(Signature signature) => new()
        {
            api = Store(signature.Api),
            name = Store(signature.Name),
            fingerprint = signature.Fingerprint,
            wasm_type = Store(signature.WasmType),
            side = signature.Side,
            capability = Store(signature.Capability),
            cost = signature.Cost,
            infallible = signature.IsInfallible,
            shape = new tb_shape
            {
                @params = Store(Array.ConvertAll(signature.Parameters, Lower)),
                param_count = (nuint)signature.Parameters.Length,
                result = signature.Result is { } result ? Lower(result) : default,
            },
        };
    }
}
