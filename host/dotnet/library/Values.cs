using System;

#pragma warning disable CA1051 // They are plain values, as the records of a game's own IDL are.

namespace Towbar
{
    /// <summary>One half of a game. A game that has one side has only a server.</summary>
    public enum Side
    {
        /// <summary>The authority over the world.</summary>
        Server,

        /// <summary>What one player sees and controls.</summary>
        Client,
    }

    /// <summary>Why a mod is entering a world.</summary>
    public enum EnterReason
    {
        /// <summary>The world has just been made, or the mod has not been in it before.</summary>
        NewWorld,

        /// <summary>The world comes from a save.</summary>
        Loaded,

        /// <summary>The world was running, and the mod has been loaded again.</summary>
        Reloaded,
    }

    /// <summary>An object's place in a channel. A slot is used again, so an index means an object only with its generation.</summary>
    public readonly struct Slot
    {
        /// <summary>Where its item is among the channel's.</summary>
        public readonly uint Index;

        /// <summary>How many objects have had the slot, this one too.</summary>
        public readonly uint Generation;

        /// <summary>Both parts.</summary>
        public Slot(uint index, uint generation) => (Index, Generation) = (index, generation);
    }

    /// <summary>The value of an option that is itself an option, since C# cannot make a type nullable twice.</summary>
    public readonly struct Some<T>
    {
        /// <summary>The inner option.</summary>
        public readonly T Value;

        /// <summary>The outer option is present.</summary>
        public Some(T value) => Value = value;
    }
}
