// Run it with the folders of its mods, or with none for those that the player has enabled.

using System;
using System.Threading;
using Towbar;
using Towbar.Apis.Harbour;

using var tools = new Tools();
using var catalog = Catalog.OfGame("harbour");
using Plan plan = args.Length > 0 ? new Plan(args) : catalog.Plan();
string[] ownFiles = { "ships.txt" };
using Options options = new Options().TickRate(Harbour.TickRate).GameFiles(ownFiles);
using Prepared prepared = tools.Prepare(plan, HarbourHost.Api, options);
foreach (string problem in prepared.Problems()) Console.Error.WriteLine(problem);

using var game = new Harbour(prepared);
game.Mods.Start();

// With these, `towbar` can test, replay and save it too.
(tools.Hash, tools.Describe, tools.Save, tools.Load) = (game.Hash, game.Describe, game.Save, game.Load);
tools.Input = (action, strength) =>
{
    game.IsClosed = action == "close" ? strength > 0 : game.IsClosed;
    return action == "close";
};

// By itself it ends after three seconds. A tool says when it ticks, and when it ends.
using var clock = new Clock(Harbour.TickRate);
while ((tools.IsDriving || tools.IsDeveloping || game.Mods.CurrentTick < 3 * Harbour.TickRate) && tools.NextTick(game.Mods))
{
    while (!tools.IsDriving && clock.Due() == 0) Thread.Sleep(clock.UntilNextTick);
    game.Tick();
    while (game.Mods.NextLog() is { } line) Console.WriteLine(line);
}
Console.WriteLine($"The harbour has earned {game.OfficeCoins} coins.");
