using System;
using System.Collections.Generic;
using Towbar.Interop;

namespace Towbar
{
    /// <summary>What a class or a resource is, at the top of its line or below.</summary>
    internal enum Line { Class, Lasting, Resource, Derived }

    /// <summary>All that a game offers its mods. Its generated host has one, as <c>Api</c>.</summary>
    public sealed unsafe class Api
    {
        internal readonly List<(string Name, int Type, Line Line)> Classes = new();
        internal readonly List<(IntPtr Address, int ClassPlace)> Channels = new();

        /// <summary>The signature of each hook, event and callback.</summary>
        internal readonly List<IntPtr> Callees = new();

        internal tb_api* Table;
        internal tb_type* Types;

        internal Api() { }
    }
}
