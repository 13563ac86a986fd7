using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Text;
using Towbar;
using Towbar.Apis.Bench;

/// <summary>Times a compiled mod's call to the game, in C# and in C by turns.</summary>
internal sealed class InCSharp : IBenchApi, IThing
{
    private const int Rounds = 101, Repeats = 20, Pushes = 1000;

    private ulong tally;

    public IThing ThingFirst() => this;

    public IReadOnlyList<IThing> ThingAll() => Array.Empty<IThing>();

    public void TallyAdd(uint amount) => tally += amount;

    public void Push(Vector3 force) => tally += (ulong)(force.X + force.Y + force.Z);

    public Place Exchange(Place place) => place;

    private static void Main(string[] arguments)
    {
        var game = new InCSharp();
        using var mods = new BenchHost(Side.Server, new Prepared(new Plan(arguments).Runtime("wasmtime"), BenchHost.Api), game);
        mods.Start();
        StartInC(Encoding.UTF8.GetBytes(arguments[0] + "\0"));
        ulong RunInCSharp(int repeats)
        {
            for (int turn = 0; turn < repeats; turn++) mods.EmitPushes();
            mods.EndTick();
            return game.tally;
        }
        // The first rounds are left out, since .NET compiles a method again once it is hot.
        var rounds = Enumerable.Range(0, 5 * Rounds).Select(_ => (C: Time(RunInC), CSharp: Time(RunInCSharp))).ToList().TakeLast(Rounds).ToList();
        if (game.tally == 0 || RunInC(0) != game.tally || mods.Status(0).Backend != "wasmtime") throw new InvalidOperationException("They have not done the same work.");
        double Percentile(Func<(double C, double CSharp), double> figure, int percent) => rounds.Select(figure).OrderBy(it => it).ElementAt(percent);
        double Ratio(int percent) => Percentile(it => it.CSharp / it.C, percent);
        Console.WriteLine($"  a call into C: {Percentile(it => it.C, 50):F1} ns, into C#: {Percentile(it => it.CSharp, 50):F1} ns");
        Console.WriteLine($"  aim: {Ratio(50):F2}x ({Ratio(10):F2} to {Ratio(90):F2}), at most 3x: {(Ratio(50) <= 3 ? "holds" : "MISSED")}");
    }

    /// <summary>In nanoseconds a call.</summary>
    private static double Time(Func<int, ulong> run)
    {
        run(Repeats / 10);
        var watch = Stopwatch.StartNew();
        run(Repeats);
        return watch.Elapsed.TotalMilliseconds * 1e6 / (Repeats * Pushes);
    }

    [DllImport("in_c", EntryPoint = "start")]
    private static extern void StartInC(byte[] folder);

    [DllImport("in_c", EntryPoint = "run")]
    private static extern ulong RunInC(int repeats);
}
