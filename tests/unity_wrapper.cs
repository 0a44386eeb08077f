// Runs the jobs of engine_jobs.py with no engine, in the folder of their recipes. Each line is a job and its outcome.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Waveloom;

static class Wrapper
{
    static Recipe Open(string name) => new Recipe(File.ReadAllBytes(name + ".wlr"));

    static Request Sized(long seed, params Pin[] pins)
    {
        var request = new Request { Seed = seed, Width = 20, Height = 14 };
        request.Pins.AddRange(pins);
        return request;
    }

    static Request Drawn(long seed, IEnumerable<int> cells, Region reroll) =>
        new Request { Seed = seed, Width = 20, Height = 14, Drawn = cells.ToArray(), Reroll = reroll };

    static void Print(string job, Func<object> work)
    {
        object outcome;
        try { outcome = work(); }
        catch (NoMapException failure) { outcome = $"{failure.Status} {failure.Spot} {failure.Message}"; }
        catch (Exception error) { outcome = $"{error.GetType().Name} {error.Message}"; }
        Console.WriteLine($"{job}: {(outcome is Map ? string.Join(" ", ((Map)outcome).Grid) : outcome)}");
    }

    static void Main()
    {
        foreach (string name in new[] { "dungeon", "hamlet", "realm", "town", "village", "hasty", "damaged" })
            Print(name, () => Open(name).Generate(new Request { Seed = 7 }));
        Recipe village = Open("village");
        Map first = village.Generate(Sized(7));
        Print("sized", () => first);
        Print("pinned", () => village.Generate(Sized(7, new Pin("tower", 4, 3), new Pin(new Region(12, 3, 3, 2), "field", "flowers"))));
        Print("filled", () => village.Generate(Drawn(8, first.Grid.Select((tile, cell) => cell < 100 ? Request.Hole : tile), new Region())));
        Print("rerolled", () => village.Generate(Drawn(9, first.Grid, new Region(3, 2, 8, 6))));
        Print("impossible", () => village.Generate(Sized(7, new Pin("sea", 8, 5), new Pin("tower", 8, 5))));
        Print("wrong size", () => village.Generate(new Request { Width = 20, Height = 14, Levels = 3 }));
        Print("negative seed", () => village.Generate(Sized(-2)));
        Print("unknown name", () => village.Generate(Sized(7, new Pin("dragon", 0, 0))));
        Print("empty pin", () => village.Generate(Sized(7, new Pin())));
        Print("pin outside", () => village.Generate(Sized(7, new Pin("tower", 20, 0))));
        Print("short drawing", () => village.Generate(Drawn(7, new[] { Request.Hole }, new Region())));
        Print("tile", () => first.TileAt(4, 3).Name + " " + first.TileAt(4, 3).Orientation);
        Print("found", () => string.Join(" ", village.Find("buildings")));
        Print("tagged", () => string.Join(" ", Enumerable.Range(0, village.Tiles.Count).Where(tile => village.Tiles[tile].Tags.Contains("buildings"))));
        Print("threads", () => Task.WhenAll(Enumerable.Range(0, 8).Select(_ => Task.Run(() => village.Generate(Sized(7))))).Result
            .Count(map => map.Grid.SequenceEqual(first.Grid)));
        Slice();
        Cancel();
    }

    // Nothing but the run refers to its recipe, whose memory must outlast every collection.
    static void Slice()
    {
        Run run = Open("dungeon").Start(new Request { Seed = 7 });
        var shares = new List<float>();
        while (run.Advance() == Status.Running)
        {
            shares.Add(run.Progress);
            if (shares.Count > 3) continue;
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Open("realm");
        }
        Print("sliced", () => run.Map);
        Print("progress", () => $"{shares.Distinct().Count() > 3} {shares.All(share => share >= 0 && share < 1)} {run.Progress}");
    }

    static void Cancel()
    {
        Run run = Open("dungeon").Start(new Request());
        run.Advance();
        run.Dispose();
        Print("disposed", () => run.Advance());
        var source = new CancellationTokenSource();
        Print("cancelled", () => Open("dungeon").Generate(new Request { Width = 512, Height = 512 }, source.Token, _ => source.Cancel()));
    }
}
