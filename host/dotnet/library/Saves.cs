using System;
using System.Collections.Generic;
using Towbar.Interop;

namespace Towbar
{
    /// <summary>Which game is being played, and what a saves screen shows of it. Keep one for as long as that game is played.</summary>
    public sealed unsafe class SaveLabel : IDisposable
    {
        internal readonly tb_save_label Raw = Native.Made(Native.tb_save_label_new());

        /// <summary>Takes the ticks and the mods from what <see cref="Host.Save"/> gave. Call it before each write.</summary>
        public void ReadMods(ReadOnlySpan<byte> saved)
        {
            fixed (byte* data = saved) Native.Check(Native.tb_save_label_read_mods(Raw, data, (nuint)saved.Length));
        }

        /// <summary>Sets the level's name, and perhaps a small PNG of what the player sees.</summary>
        public void Describe(string level, ReadOnlySpan<byte> png = default)
        {
            fixed (byte* data = png) Native.Check(Native.tb_save_label_describe(Raw, level, data, (nuint)png.Length));
        }

        /// <inheritdoc/>
        public void Dispose() => Raw.Dispose();
    }

    /// <summary>The saves in a home, for a game that has no files of its own for them. Each is checksummed, and has a history.</summary>
    public sealed unsafe class Saves
    {
        private readonly string home;

        /// <summary>Those in this home.</summary>
        public Saves(string home) => this.home = home;

        /// <summary>Writes any bytes, whole or not at all. With a label, they never push out the saves of another game.</summary>
        public void Write(string name, ReadOnlySpan<byte> save, SaveLabel? label = null)
        {
            var size = (nuint)save.Length;
            fixed (byte* data = save)
            {
                Native.Check(label == null ? Native.tb_save_write(home, name, data, size) : Native.tb_save_write_labelled(home, name, data, size, label.Raw));
            }
        }

        /// <summary>What was written. To go on from it, give a label, which becomes that game's.</summary>
        public byte[] Read(string name, SaveLabel? label = null) =>
            Native.Bytes(label == null ? Native.tb_save_read(home, name) : Native.tb_save_load(home, name, label.Raw));

        /// <summary>Each save that is not deleted. The latest game comes first, and each is followed by its history.</summary>
        public IReadOnlyList<string> Names() => Native.Lines(Native.tb_save_names(home));

        /// <summary>Deletes a game or one earlier save. Returns the name by which <see cref="Restore"/> undoes that.</summary>
        public string Delete(string name) => Native.Text(Native.tb_save_delete(home, name));

        /// <summary>Brings back a deleted save, or makes an earlier one, such as <c>trip:3</c>, the latest of its name.</summary>
        public void Restore(string name) => Native.Check(Native.tb_save_restore(home, name));
    }
}
