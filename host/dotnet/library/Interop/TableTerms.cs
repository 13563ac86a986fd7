using System;
using System.Runtime.InteropServices;

#pragma warning disable CS1591 // Each member is the constant of that name in the C library's headers.

namespace Towbar.Interop
{
    /// <summary>For generated code: TB_KIND_.</summary>
    public enum Kind { Bool, Whole, Real, Text, List, Option, Record, Class, Resource, AnyObject, Map, Array, Variant, Boxed }

    /// <summary>For generated code: TB_PASS_.</summary>
    public enum Passing { Slot, SignedSlot, Flat, Items, Encoded, Callback, OptionalCallback }

    /// <summary>For generated code: TB_ROLE_.</summary>
    public enum Role { Declared, Cast, Retain, Release, Channel, Lasting, Scoped, Subscribe }

    /// <summary>For generated code: whether an object is of a derived class.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate byte TestCallback(IntPtr game, ulong key);

    /// <summary>For generated code: a mod has let go of a resource.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate void ReleaseCallback(IntPtr game, ulong key);

    /// <summary>Marks a static method that the C library calls. Mono and IL2CPP know it by its name, and compile an entry ahead of time.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type delegateType) => DelegateType = delegateType;

        public Type DelegateType { get; }
    }

    /// <summary>For generated code: a function or a hook, as mods are linked against it. A type is its number, or -1 for none.</summary>
    public sealed class Signature
    {
        internal readonly string Api, Name, WasmType;
        internal readonly string? Capability;
        internal readonly uint Fingerprint, Side, Cost;
        internal readonly bool IsInfallible;
        internal readonly (int Type, Passing Passing, uint Slot, uint Size)? Result;
        internal readonly (int Type, Passing Passing, uint Slot, uint Size)[] Parameters;

        public Signature(
            string api, string name, uint fingerprint, string wasmType, uint side, string? capability, uint cost,
            bool isInfallible, (int, Passing, uint, uint)? result, params (int, Passing, uint, uint)[] parameters)
        {
            (Api, Name, Fingerprint, WasmType, Side) = (api, name, fingerprint, wasmType, side);
            (Capability, Cost, IsInfallible, Result, Parameters) = (capability, cost, isInfallible, result, parameters);
        }
    }
}
