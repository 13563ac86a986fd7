using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Towbar;
using Towbar.Apis.Lab;

/// <summary>The game of <c>tools/lab/src</c>.</summary>
internal sealed class Lab : ILabApi
{
    public Lab(Prepared prepared) => Mods = new LabHost(Side.Server, prepared, this);

    public LabHost Mods { get; }

    public List<string> Notes { get; } = new();

    /// <summary>Those that are gone too.</summary>
    public List<Thing> Things { get; } = new();

    public List<(Thing Thing, ThingWatchWatcher Watcher)> Watchers { get; } = new();

    public ThingEachVisit? KeptVisit { get; private set; }

    public Action OnOld { get; set; } = () => { };

    public uint ThingCount => (uint)Things.Count(thing => !thing.IsGone);

    public Thing Make(string name)
    {
        Things.Add(name.StartsWith("machine", StringComparison.Ordinal) ? new Machine(this) : new Thing(this));
        Things[^1].Name = name;
        return Things[^1];
    }

    public bool EchoBool(bool value) => value;
    public byte EchoU8(byte value) => value;
    public ushort EchoU16(ushort value) => value;
    public uint EchoU32(uint value) => value;
    public ulong EchoU64(ulong value) => value;
    public sbyte EchoI8(sbyte value) => value;
    public short EchoI16(short value) => value;
    public int EchoI32(int value) => value;
    public long EchoI64(long value) => value;
    public float EchoF32(float value) => value;
    public double EchoF64(double value) => value;
    public Gear EchoGear(Gear value) => value;
    public Layers EchoLayers(Layers value) => value;
    public string EchoText(string value) => value;
    public byte[] EchoData(byte[] value) => value;
    public Padded EchoPadded(Padded value) => value;
    public IReadOnlyList<string> EchoTexts(IReadOnlyList<string> value) => value;
    public Some<byte?>? EchoMaybe(Some<byte?>? value) => value;
    public Link EchoLink(Link value) => value;
    public IThing? EchoThing(IThing? value) => value;
    public Traits EchoTraits(Traits value) => value;
    public IReadOnlyDictionary<string, long> EchoScores(IReadOnlyDictionary<string, long> value) => value;
    public Target EchoTarget(Target value) => value;
    public Tile EchoTile(Tile value) => value;
    public Tech EchoTech(Tech value) => value;
    public Any EchoAny(Any value) => value;
    public sbyte EchoSureI8(sbyte value) => value;
    public Padded EchoSurePadded(Padded value) => value;
    public IReadOnlyList<Padded> EchoPaddedList(IReadOnlyList<Padded> value) => value;
    public IReadOnlyList<string> EchoSureTexts(IReadOnlyList<string> value) => value;

    /// <summary>A mistake that was made both ways would pass an echo.</summary>
    public Tree EchoTree(Tree value)
    {
        Padded leaf = value.Leaves[0];
        bool isRight = value.At == new Vector3(1, 2, 3) && value.Note == "é" && value.Rows[1][0] == short.MinValue;
        if (!isRight || (leaf.Small, leaf.Large, leaf.Gear, leaf.On) != (255, -1e300, Gear.Drive, true)) Notes.Add("BAD tree");
        return value;
    }

    public byte[] BenchRamp(uint count)
    {
        Notes.Add($"ramp {count}");
        return Enumerable.Range(0, (int)count).Select(at => (byte)at).ToArray();
    }

    public uint BenchRefuse() => throw new RefusedException(ErrorKind.NotFound, "not today");

    public void BenchExplode()
    {
        try
        {
            Mods.Tick(0);
        }
        catch (TowbarException busy)
        {
            Notes.Add(busy.Message);
        }
        // The runtime makes this one from a signal, which Wasmtime's handler must pass on.
        Notes.Add(KeptVisit!.Mod.ToString(System.Globalization.CultureInfo.InvariantCulture));
    }

    public void BenchSignal(uint number) => Mods.RaiseOnSignal(number);

    public void BenchNote(string label, IReadOnlyList<float> values) =>
        Notes.Add(label + string.Concat(values.Select(value => $" {(uint)BitConverter.SingleToInt32Bits(value)}")));

    public string BenchGreet(string name, uint times, string mark, Vector3 at) => $"{name} {times} {mark} {at.Y}";

    public bool BenchOffer(BenchOfferDone? done)
    {
        done?.Dispose();
        return done != null;
    }

    public int? BenchStrike(IThing target, int amount)
    {
        var damage = new DamageEvent(target, amount, Array.Empty<string>(), false);
        return Mods.Send(ref damage) ? damage.Amount : null;
    }

    public void BenchClientOnly() { }
    public uint BenchSecret() => 7;
    public void BenchOld() => OnOld();
    public IThing ThingMake(string name) => Make(name);

    public void ThingForget()
    {
        Watchers[0].Watcher.Dispose();
        Watchers.RemoveAt(0);
    }

    public uint ThingEach(ThingEachVisit visit)
    {
        uint shown = 0;
        foreach (Thing thing in Things.Where(thing => !thing.IsGone).ToList())
        {
            shown++;
            if (!visit.Invoke(thing, out bool goesOn) || !goesOn) break;
        }
        KeptVisit = visit;
        return shown;
    }

    public IToken TokenMint(uint value) => value > 2000 ? new Coin(this, value) : new Token(this, value);
    public IReadOnlyList<IToken> TokenBatch(uint count) => Enumerable.Range(1, (int)count).Select(at => TokenMint((uint)at)).ToList();
    public uint TokenTotal(IReadOnlyList<IToken> tokens) => (uint)tokens.Sum(token => token.Value());
    public ICoin CoinStrike(uint year) => new Coin(this, year);
}

internal class Thing : IThing
{
    private readonly Lab lab;

    public Thing(Lab lab) => this.lab = lab;

    public string Name { get; set; } = "";

    public bool IsGone { get; private set; }

    public void Destroy()
    {
        IsGone = true;
        lab.Mods.Retire(this);
    }

    public void Watch(ThingWatchWatcher watcher) => lab.Watchers.Add((this, watcher));
}

internal sealed class Machine : Thing, IRobot
{
    public Machine(Lab lab) : base(lab) { }

    public bool IsRobot => Name.EndsWith("robot", StringComparison.Ordinal);

    public uint Power() => (uint)Name.Length;

    public string Beep() => "beep";
}

internal class Token : IToken
{
    private readonly Lab lab;
    private readonly uint value;

    public Token(Lab lab, uint value) => (this.lab, this.value) = (lab, value);

    public uint Value() => value;

    public void Release() => lab.Notes.Add($"released token {value}");
}

internal sealed class Coin : Token, ICoin
{
    public Coin(Lab lab, uint year) : base(lab, year) { }

    public uint Year() => Value();
}
