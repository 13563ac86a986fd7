using System;
using System.Threading;
using Towbar;
using Towbar.Apis.Arena;

/// <summary>A mod is got from a source, and then given a command in German.</summary>
internal static class Getting
{
    public static void Run(string[] addressAndKey)
    {
        using var catalog = new Catalog("home");
        void WaitFor(Arrival arrival)
        {
            while (catalog.Poll() != arrival) Thread.Sleep(5);
        }
        catalog.AddSource("shop", addressAndKey[0], addressAndKey[1]);
        catalog.RefreshSources();
        WaitFor(Arrival.Sources);
        catalog.Get(catalog.Search("BAN")[0].Id);
        WaitFor(Arrival.Proposal);
        Console.WriteLine(catalog.Proposal()!.Text.Split(" (")[0]);
        catalog.Accept();
        WaitFor(Arrival.Installed);
        catalog.Get("bonk");
        try
        {
            WaitFor(Arrival.Proposal);
        }
        catch (TowbarException refusal)
        {
            Console.WriteLine(refusal.Message);
        }

        catalog.SetGameLanguage("de");
        using var prepared = new Prepared(catalog.Plan(), ArenaHost.Api);
        using ArenaHost mods = new Arena(prepared).Mods;
        mods.Start();
        string line = mods.CompleteCommand("/pa", isOwner: true)[0].Line.Trim() + " 5";
        Console.WriteLine($"{mods.Command(line, "ada", isOwner: false).IsRefused} {mods.Translate(mods.Command(line, null, isOwner: true).Lines[0])}");
    }
}
