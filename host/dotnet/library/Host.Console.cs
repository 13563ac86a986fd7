using System.Collections.Generic;
using System.Linq;
using Towbar.Interop;

namespace Towbar
{
    public abstract unsafe partial class Host
    {
        /// <summary>A mod's text in the plan's language. Call it on each text as you show it, and never hand the result to a mod.</summary>
        public string Translate(string text) => Native.Text(Native.tb_host_translate(Bindings.RawHost, text));

        /// <summary>Carries out a line such as <c>/give 100</c>, between ticks. Only an owner may use every command.</summary>
        /// <param name="line">As it was typed.</param>
        /// <param name="player">The game's lasting id for whoever has typed it, or null.</param>
        /// <param name="isOwner">Whether it is their server, or their own game.</param>
        public CommandReply Command(string line, string? player, bool isOwner)
        {
            using var frame = Bindings.Begin(0);
            bool isRefused = false;
            string[] lines = Native.Lines(Native.tb_host_command(frame.Host, line, player!, isOwner, &isRefused));
            return new CommandReply(lines, isRefused);
        }

        /// <summary>Whether a line is for a mod that has only a client. A client gives it to its own <see cref="Command"/>.</summary>
        public bool IsCommandForClient(string line) => Native.tb_host_is_command_for_client(Bindings.RawHost, line);

        /// <summary>The ways in which the last word of a line may go on: the whole line then, and a hint to show in a list.</summary>
        public IReadOnlyList<(string Line, string Hint)> CompleteCommand(string line, bool isOwner) =>
            Native.Lines(Native.tb_host_complete_command(Bindings.RawHost, line, isOwner))
                .Select(it => it.Split('\t')).Select(parts => (parts[0], parts[1])).ToList();
    }

    /// <summary>What to show whoever has given a command.</summary>
    public sealed class CommandReply
    {
        internal CommandReply(string[] lines, bool isRefused) => (Lines, IsRefused) = (lines, isRefused);

        /// <summary>Each goes through <see cref="Host.Translate"/> where it is shown.</summary>
        public IReadOnlyList<string> Lines { get; }

        /// <summary>Whether it was not carried out. The last line then says why.</summary>
        public bool IsRefused { get; }
    }
}
