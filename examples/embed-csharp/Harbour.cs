using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Towbar;
using Towbar.Apis.Harbour;

/// <summary>One of the game's own classes. Implementing the IDL's interface is all that mods need of it.</summary>
internal sealed class Ship : IShip
{
    private readonly Harbour harbour;

    public Ship(Harbour harbour, ulong number) => (this.harbour, LastingKey) = (harbour, number);

    public ulong LastingKey { get; }

    public string Name => harbour.Names[(int)(LastingKey % (ulong)harbour.Names.Length)];

    public uint Cargo => (uint)(LastingKey * 37 % 90) + 10;

    public void SendOff() => harbour.Remove(this);
}

/// <summary>The game. It has the IDL's functions that belong to no object.</summary>
internal sealed class Harbour : IHarbourApi, IDisposable
{
    public const uint TickRate = 20;
    private const int Berths = 3;

    private readonly List<Ship> ships = new();

    public Harbour(Prepared prepared)
    {
        Mods = new HarbourHost(Side.Server, prepared, this);
        ReadNames();
    }

    public HarbourHost Mods { get; }

    public string[] Names { get; private set; } = Array.Empty<string>();

    public long OfficeCoins { get; private set; }

    public bool IsClosed { get; set; }

    public IReadOnlyList<IShip> ShipAll() => ships;

    public IShip? FindShip(ulong key) => ships.Find(ship => ship.LastingKey == key);

    public void Remove(Ship ship)
    {
        ships.Remove(ship);
        Mods.Retire(ship);
    }

    public void Tick()
    {
        if (Mods.TakeChangedResources().Count > 0) ReadNames();
        if (Mods.CurrentTick % (TickRate / 2) == 0 && !IsClosed) Admit(new Ship(this, Mods.CurrentTick / (TickRate / 2)));
        Mods.Tick(1f / TickRate);
    }

    public void Describe(Objects objects)
    {
        objects.Set("Office", "coins", OfficeCoins);
        ships.ForEach(ship => objects.Set(ship.Name, "cargo", ship.Cargo));
    }

    public ulong Hash() => ships.Aggregate((ulong)OfficeCoins, (hash, ship) => hash * 31 + ship.LastingKey);

    public byte[] Save()
    {
        using var bytes = new MemoryStream();
        using var save = new BinaryWriter(bytes);
        save.Write(OfficeCoins);
        save.Write(ships.Count);
        ships.ForEach(ship => save.Write(ship.LastingKey));
        save.Write(Mods.Save());
        return bytes.ToArray();
    }

    public bool Load(byte[] bytes)
    {
        using var save = new BinaryReader(new MemoryStream(bytes));
        long coins = save.ReadInt64();
        var loaded = Enumerable.Range(0, save.ReadInt32()).Select(_ => new Ship(this, save.ReadUInt64())).ToList();
        Mods.LoadGame(bytes.AsSpan((int)save.BaseStream.Position));
        OfficeCoins = coins;
        ships.Clear();
        ships.AddRange(loaded);
        Mods.Start();
        return true;
    }

    public void Dispose() => Mods.Dispose();

    private void Admit(Ship ship)
    {
        ships.Add(ship);
        var docking = new DockingEvent(ship, fee: ship.Cargo);
        if (Mods.Send(ref docking)) OfficeCoins += docking.Fee;
        else Remove(ship);
        if (ships.Count > Berths) Remove(ships[0]);
    }

    /// <summary>A mod's <c>overrides/ships.txt</c> replaces the game's.</summary>
    private void ReadNames()
    {
        using Resources files = Mods.GetResources();
        string text = files.Read("ships.txt") is { } theirs ? Encoding.UTF8.GetString(theirs) : File.ReadAllText("ships.txt");
        Names = text.Split("\r\n\ufeff".ToCharArray(), StringSplitOptions.RemoveEmptyEntries).DefaultIfEmpty("Nameless").ToArray();
    }
}
