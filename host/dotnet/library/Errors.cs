using System;

namespace Towbar
{
    /// <summary>Why a call was refused, or has failed.</summary>
    public enum ErrorKind
    {
        /// <summary>For a reason that only its message tells.</summary>
        Failed = 1,

        /// <summary>The handle is dead, forged, from the other side or another mod's.</summary>
        DeadHandle,

        /// <summary>The handle is alive, but of another class.</summary>
        WrongType,

        /// <summary>The function belongs to the other side.</summary>
        WrongSide,

        /// <summary>The manifest does not list the capability that the function needs.</summary>
        MissingCapability,

        /// <summary>The mod already has as many of these as it may.</summary>
        Quota,

        /// <summary>An argument is malformed or out of range.</summary>
        InvalidArgument,

        /// <summary>Nothing has that name or path.</summary>
        NotFound,

        /// <summary>The function cannot be used at this point.</summary>
        WrongTime,

        /// <summary>The mod has faulted, and its remaining calls have no effect.</summary>
        Stopped,
    }

    /// <summary>Towbar could not do what the game asked. A mod that fails is never the cause of one.</summary>
    public sealed class TowbarException : Exception
    {
        internal TowbarException(ErrorKind kind, string message) : base(message) => Kind = kind;

        /// <summary>What went wrong.</summary>
        public ErrorKind Kind { get; }
    }

    /// <summary>Throw it to refuse a mod's call. The mod gets the error, and goes on. Any other exception stops the mod.</summary>
    public sealed class RefusedException : Exception
    {
        /// <summary>The mod can read the message.</summary>
        public RefusedException(ErrorKind kind, string message) : base(message) => Kind = kind == 0 ? ErrorKind.Failed : kind;

        /// <summary>What went wrong.</summary>
        public ErrorKind Kind { get; }
    }
}
