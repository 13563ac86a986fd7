using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading.Tasks;
using Towbar;
using Towbar.Apis.Arena;

/// <summary>The lab's game with one side.</summary>
internal sealed class Arena : IArenaApi
{
    private readonly List<Beast> beasts;

    public Arena(Prepared prepared, Side side = Side.Server)
    {
        beasts = new List<Beast> { new(this, 1), new(this, 2) };
        Mods = new ArenaHost(side, prepared, this);
    }

    public ArenaHost Mods { get; }

    public static Prepared Prepare(IEnumerable<string> paths)
    {
        using Plan plan = new Plan(paths).PreferNative(true).InHome("home");
        using Options options = new Options().TickRate(35).GameFiles(new List<string> { "maps/1.map", "maps/2.map" });
        return new Prepared(plan, ArenaHost.Api, options);
    }

    public static void Play(string[] paths)
    {
        using Prepared prepared = Prepare(paths);
        var game = new Arena(prepared);
        using ArenaHost mods = game.Mods;
        mods.Start();
        for (int tick = 0; tick < 35; tick++) mods.Tick(mods.TickSeconds);
        "clock hurt who tick mark".Split(' ').ToList().ForEach(game.Act);
        byte[] save = mods.Save();
        mods.NewGame();
        mods.Start();
        game.Act("marks");
        mods.LoadGame(save);
        // The world is made anew, and has the same keys.
        game.beasts[1] = new Beast(game, 2);
        mods.Start();
        game.Act("marks");
        game.beasts[1].Remove();
        game.Act("marks");
        Console.WriteLine($"health {game.beasts[0].Health}");
    }

    public static void ReadFiles(string[] paths)
    {
        using Prepared prepared = Prepare(paths);
        using ArenaHost mods = new Arena(prepared).Mods;
        mods.Start();
        using Resources files = mods.GetResources();
        mods.Reload(prepared.Next(new Plan(Array.Empty<string>())));
        Console.WriteLine($"changed {string.Join(", ", mods.TakeChangedResources())}");
        Task.Run(() =>
        {
            foreach (string path in files.List("maps/"))
            {
                var part = new byte[99];
                string rest = Encoding.UTF8.GetString(part, 0, files.Read(path, 4, part));
                Console.WriteLine($"{path} of {files.Owner(path)} has {files.Size(path)}: {Encoding.UTF8.GetString(files.Read(path)!)}, {rest}");
            }
            Console.WriteLine($"the other is missing: {files.Read("maps/2.map") == null}");
        }).Wait();
    }

    public IReadOnlyList<IBeast> BeastAll() => beasts;

    public IBeast? FindBeast(ulong key) => beasts.Find(beast => beast.LastingKey == key);

    public string EngineAsk(string what)
    {
        Mods.Call.Charge(10);
        try
        {
            if (what == "tick") Mods.Tick(1);
        }
        catch (TowbarException refusal)
        {
            return refusal.Message;
        }
        return $"{Mods.Status(Mods.Call.Mod).Id} asks, and the last is {Mods.Status(Mods.ModAt(Mods.ModCount - 1)).Id} at tick {Mods.CurrentTick}";
    }

    private void Act(string what)
    {
        Mods.EmitAct(what, 1);
        while (Mods.NextLog() is { } line) Console.WriteLine($"{line.ModId}: {line.Text}");
    }

    private sealed class Beast : IBeast
    {
        private readonly Arena game;

        public Beast(Arena game, ulong key) => (this.game, LastingKey) = (game, key);

        public ulong LastingKey { get; }

        public int Health { get; private set; } = 100;

        public void Hurt(int amount)
        {
            for (int place = 0; place < game.Mods.ModCount; place++)
            {
                if (game.Mods.AskMayHurt(game.Mods.ModAt(place), this, amount, out bool may) && !may) return;
            }
            Health -= amount;
            game.Mods.EmitOnHurt(this, amount);
        }

        public void Remove()
        {
            game.beasts.Remove(this);
            game.Mods.Retire(this);
        }
    }
}
