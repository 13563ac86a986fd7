using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Towbar;
using Towbar.Apis.Lab;

/// <summary>The scenario of <c>tools/lab/src</c>. It prints the same trace, but for the notes of what it got.</summary>
internal static class LabScenario
{
    /// <summary>Takes a back end, and then the mods' folders.</summary>
    public static Lab Start(string[] arguments)
    {
        using Plan plan = new Plan(arguments[1..]).PreferNative(arguments[0] == "native").Runtime(arguments[0] == "wasmtime" ? "wasmtime" : "wamr");
        using var prepared = new Prepared(plan, LabHost.Api);
        prepared.Problems().ToList().ForEach(Console.WriteLine);
        var game = new Lab(prepared);
        game.Mods.GameFailed += exception => game.Notes.Add($"the game heard of a {exception.GetType().Name}");
        game.Mods.Start();
        Console.Error.Write(game.Mods.Status(0).Backend);
        return game;
    }

    public static void Run(string[] arguments)
    {
        Lab game = Start(arguments);
        using LabHost mods = game.Mods;
        for (int tick = 0; tick < 5; tick++)
        {
            if (tick == 1) CallHooks(game);
            if (tick == 2) SendEvents(game);
            if (tick == 3) UseChannels(game);
            mods.RunTickHooks(mods.TickSeconds);
            foreach ((Thing thing, ThingWatchWatcher watcher) in game.Watchers.ToList())
            {
                bool hasAnswered = watcher.Invoke(thing.IsGone ? game.Things[0] : thing, $"tick {tick}", out int? answer);
                game.Notes.Add("watcher: " + (!hasAnswered ? "no answer" : answer == null ? "nothing" : $"{answer}"));
            }
            mods.EndTick();
            Flush(game);
        }
        mods.Stop();
        Flush(game);
    }

    public static void Flush(Lab game)
    {
        while (game.Mods.NextLog() is { } line) Console.WriteLine($"{line.Tick} {line.Text}");
        game.Notes.ForEach(Console.WriteLine);
        game.Notes.Clear();
    }

    private static int Bit(bool value) => value ? 1 : 0;

    private static void CallHooks(Lab game)
    {
        game.Mods.EmitOnSignal(uint.MaxValue);
        game.Mods.EmitOnGift(new Token(game, 77));
        var tree = new Tree("élm", new Vector3(1, 2, 3), Array.Empty<Padded>(), null, new[] { new List<short> { -7 } });
        if (game.Mods.AskDescribe(0, sbyte.MinValue, tree, game.Make("visitor"), new string('x', 3 << 20), double.MaxValue, out var described))
        {
            game.Notes.AddRange(described.Select(line => $"described: {line}"));
        }
        for (uint round = 0; round < 3; round++)
        {
            game.Notes.Add("vote: " + (game.Mods.AskVote(0, round, out bool vote) ? $"{Bit(vote)}" : "none"));
        }
    }

    private static void SendEvents(Lab game)
    {
        if (game.KeptVisit == null) return;
        game.Notes.Add($"kept visit: {Bit(game.KeptVisit.Invoke(game.Things[0], out _))}");
        foreach ((int amount, bool fire) in new[] { (5, false), (5, true), (-1, false) })
        {
            var damage = new DamageEvent(game.Things[0], amount, new List<string> { "sent" }, fire);
            int goesOn = Bit(game.Mods.Send(ref damage));
            game.Notes.Add($"damage: {goesOn} {damage.Amount} {string.Concat(damage.Tags)}");
        }
        var tuning = new TuningEvent(3, false, 0.5, 7, 1, game.Things[0]);
        game.Mods.Send(ref tuning);
        game.Notes.Add($"tuning: {tuning.Low} {Bit(tuning.On)} {(int)tuning.Pitch} {tuning.Step} {(int)tuning.Gain} {Bit(tuning.By != null)}");
        foreach (Thing thing in new[] { game.Things[0], game.Things[2] })
        {
            var poked = new ThingPokedEvent(thing, 10);
            game.Mods.Send(ref poked);
            game.Notes.Add($"poked: {poked.Force}");
        }
    }

    private static void UseChannels(Lab game)
    {
        (Thing first, Thing gone, Thing heir) = (game.Make("first"), game.Make("gone"), game.Make("heir"));
        Slots<Spot, IThing> spots = game.Mods.SpotsChannel;
        spots.Add(first);
        Slot stale = spots.Add(gone);
        game.Mods.Retire(gone);
        Slot slot = spots.Add(heir);
        spots.Items[(int)slot.Index].Heat = 40;
        game.Mods.PingsChannel.Send(new[] { new Ping(1), new Ping(ulong.MaxValue) });
        game.Mods.EmitUseChannels(heir, stale);
        foreach (Spot spot in spots.Items) game.Notes.Add($"spot: {spot.At.Y} {spot.Heat}");
        foreach (Ping ping in game.Mods.PingsChannel.Receive()) game.Notes.Add($"ping: {ping.Number}");
        game.Notes.Add($"dropped: {game.Mods.PingsChannel.Dropped}");
        bool isRight = spots.ObjectIn(slot) == heir && spots.ObjectIn(stale) == null && spots.SlotOf(heir)?.Generation == spots.Generations[1];
        if (!isRight || !spots.Remove(heir) || spots.SlotOf(gone) != null) game.Notes.Add("BAD slots");
    }
}
