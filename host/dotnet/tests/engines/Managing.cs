using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Towbar;
using Towbar.Apis.Arena;
using Towbar.Apis.Lab;

/// <summary>What a game does around its mods: the catalog, saves, and joining a server.</summary>
internal static class Managing
{
    public static void Run(string[] paths)
    {
        using var catalog = new Catalog("home");
        paths.ToList().ForEach(path => catalog.Install(path));
        using Options options = new Options().Limit("fuel", 1_000_000);
        using var prepared = new Prepared(catalog.Plan(), ArenaHost.Api, options);
        catalog.CheckWith(prepared);
        using ArenaHost mods = new Arena(prepared).Mods;
        mods.Start();
        void Change(string what, Action change)
        {
            try
            {
                change();
                mods.Apply(prepared.Next(catalog.Plan()));
                Console.WriteLine($"{what}: {string.Join(" ", catalog.Messages())}");
            }
            catch (TowbarException refusal)
            {
                Console.WriteLine($"{what} is refused: {refusal.Message}");
            }
            Console.WriteLine("  " + string.Join(", ", catalog.Rows().Select(row => Describe(row, mods))));
        }
        Change("disable", () => catalog.Disable("base"));
        Change("fix", () => catalog.Fix(1, 0));
        Change("move", () => catalog.Move("base", 2));
        Console.WriteLine(string.Join(", ", catalog.SortMoves().Select(move => $"{move.Id} from {move.From} to {move.To}")));
        Change("sort", catalog.Sort);
        Change("set", () => catalog.Set("tuner", "speed", "2"));
        Change("set", () => catalog.Set("tuner", "speed", "9"));
        Change("undo", catalog.Undo);
        Change("remove", () => catalog.Remove("tuner"));
        Change("restore", () => catalog.Restore("tuner"));
        Console.WriteLine(string.Join(", ", catalog.Conflicts().Select(it => $"{it.Path}: {it.Winner} over {it.Losers[0]}")));
        byte[] save = mods.Save();
        Change("profile", () => { catalog.CreateProfile("none"); catalog.SwitchProfile("none"); });
        Console.WriteLine($"{catalog.ActiveProfile} of {string.Join(" and ", catalog.Profiles())}, on {catalog.Runtime}");
        Console.WriteLine(string.Join("; ", catalog.Plan().Mismatches(save)));
        KeepSaves(save);
    }

    public static void Join(string[] paths)
    {
        using var onServer = new Prepared(new Plan(paths), LabHost.Api);
        using var supply = new Supply(onServer);
        using var joining = new Joining("home", "example.org", new Plan(paths[..1]), supply.Lineup());
        joining.Differences().ToList().ForEach(it => Console.WriteLine($"{it} ({it.Remedy})"));
        if (joining.IsPossible && joining.NeedsConsent) joining.Accept();
        for (byte[] request; (request = joining.Request()).Length > 0;) joining.Receive(supply.Answer(request));
        Console.WriteLine($"all has come: {joining.Progress.Done == joining.Progress.Total}");
        var game = new Lab(onServer);
        using LabHost server = game.Mods;
        server.Start();
        for (int tick = 0; tick < 5; tick++) server.Tick(1);
        using var client = new LabHost(Side.Client, new Prepared(joining.Plan(), LabHost.Api), game);
        client.SkipTo(server.CurrentTick);
        client.ApplyNotices(server.AllNotices());
        client.Start();
        for (int mod = 0; mod < client.ModCount; mod++) Console.WriteLine($"{client.Status(mod).Id} is {client.Status(mod).State} at {client.CurrentTick}");

        using Replica here = new(), there = new();
        void TakeIn(byte[] packet) => Console.WriteLine(string.Join(
            ", ", there.Receive(packet).Select(it => it.Field is uint field ? $"{field} = {there.Get(it.Key, field)![0]}" : $"{it.Key} is gone")));
        here.Set(7, 0, stackalloc byte[] { 1 }, isReliable: false);
        here.TakeOutgoing();
        TakeIn(here.WholeState());
        here.Set(7, 0, stackalloc byte[] { 2 }, isReliable: false);
        TakeIn(here.TakeOutgoing().Datagrams[0]);
        here.Remove(7);
        TakeIn(here.TakeOutgoing().Reliable);
    }

    private static string Describe(ModRow row, Host mods)
    {
        IEnumerable<string> settings = row.Settings.Select(it => $" {it.Name}={it.Value} of {it.Min} to {it.Max}");
        IEnumerable<string> problems = row.Problems.Select(it => $" [{it.Message} -> {it.Fix}]");
        string state = mods.Find(row.Id) is int mod ? mods.Status(mod).State.ToString() : "off";
        return $"{row.Name} {row.Version} {state}{string.Concat(settings.Concat(problems))}";
    }

    private static void KeepSaves(byte[] save)
    {
        using var label = new SaveLabel();
        label.ReadMods(save);
        label.Describe("Arena");
        var saves = new Saves("home");
        saves.Write("trip", save, label);
        saves.Write("note", Encoding.UTF8.GetBytes("plain"));
        saves.Restore(saves.Delete("trip"));
        bool isSame = saves.Read("trip", label).SequenceEqual(save);
        Console.WriteLine($"{string.Join(" ", saves.Names().OrderBy(name => name))}: {isSame}, {Encoding.UTF8.GetString(saves.Read("note"))}");
    }
}
