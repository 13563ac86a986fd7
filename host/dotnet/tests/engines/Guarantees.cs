using System;
using System.Runtime.CompilerServices;
using System.Threading;
using Towbar;
using Towbar.Apis.Lab;

/// <summary>What the library promises of memory and stacks.</summary>
internal static class Guarantees
{
    public static void CountAllocations(string[] arguments)
    {
        Lab game = LabScenario.Start(arguments);
        using LabHost mods = game.Mods;
        Thing thing = game.Things[0];
        void Turn()
        {
            mods.Tick(1);
            mods.EmitOnSignal(1);
            mods.AskVote(0, 1, out _);
            var poked = new ThingPokedEvent(thing, 1);
            mods.Send(ref poked);
            mods.NextLog();
        }
        for (int turn = 0; turn < 10; turn++) Turn();
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int turn = 0; turn < 200; turn++) Turn();
        long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        ulong calls = mods.Status(0).HostCalls;
        Console.WriteLine($"{bytes} bytes, {(calls > 1000 ? "many" : "few")} calls, {mods.Status(0).State}");
        LabScenario.Flush(game);
    }

    /// <summary>Another thread collects all the time, and so does each call of <c>bench.old</c>.</summary>
    public static void SurviveCollections(string[] arguments)
    {
        Lab game = LabScenario.Start(arguments);
        using LabHost mods = game.Mods;
        using var end = new ManualResetEventSlim();
        var collector = new Thread(() =>
        {
            while (!end.Wait(1)) GC.Collect();
        });
        collector.Start();
        game.OnOld = Collect;
        (WeakReference thing, WeakReference token) = Give(game);
        for (int tick = 0; tick < 20; tick++) mods.Tick(1);
        Console.WriteLine($"held: {thing.IsAlive} {token.IsAlive}");
        mods.EmitOnSignal(0);
        end.Set();
        collector.Join();
        Collect();
        LabScenario.Flush(game);
        Console.WriteLine($"let go: {thing.IsAlive} {token.IsAlive}");
        var elsewhere = new Thread(() => Console.WriteLine(Refusal(() => mods.EmitOnSignal(0))));
        elsewhere.Start();
        elsewhere.Join();
        mods.Dispose();
        mods.Retire(game);
        Console.WriteLine(Refusal(() => mods.Tick(1)));
    }

    public static void RunOnSmallStack(string[] arguments)
    {
        var thread = new Thread(
            () =>
            {
                using LabHost mods = LabScenario.Start(arguments).Mods;
                mods.Tick(1);
                Console.WriteLine($"{mods.Status(0).State}: {mods.Status(0).NotCompiled}");
            },
            512 << 10);
        thread.Start();
        thread.Join();
    }

    private static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    /// <summary>Deep in the stack, since Mono takes what is left on one for a pointer.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static (WeakReference, WeakReference) Give(Lab game)
    {
        Span<byte> gap = stackalloc byte[200_000];
        gap.Clear();
        return GiveHere(game);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static (WeakReference, WeakReference) GiveHere(Lab game)
    {
        (var thing, var token) = (new Thing(game) { Name = "kept" }, new Token(game, 9));
        game.Mods.AskChoose(0, thing, token, out _);
        return (new WeakReference(thing), new WeakReference(token));
    }

    private static string Refusal(Action action)
    {
        try
        {
            action();
            return "it was not refused";
        }
        catch (Exception refusal) when (refusal is TowbarException or ObjectDisposedException)
        {
            return refusal is TowbarException ? refusal.Message : "it has been disposed of";
        }
    }
}
