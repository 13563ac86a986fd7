// Does what its first argument names, and prints what happens.

using System;
using System.Text;

Console.OutputEncoding = new UTF8Encoding(false);
Action<string[]> run = args[0] switch
{
    "scenario" => LabScenario.Run,
    "allocations" => Guarantees.CountAllocations,
    "collect" => Guarantees.SurviveCollections,
    "small-stack" => Guarantees.RunOnSmallStack,
    "play" => Arena.Play,
    "files" => Arena.ReadFiles,
    "get" => Getting.Run,
    "manage" => Managing.Run,
    _ => Managing.Join,
};
run(args[1..]);
