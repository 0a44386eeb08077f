// Plays a Map Generator on the stub, in the folder of engine_jobs.py's recipes. Each line is a job and its outcome.
using System;
using System.IO;
using System.Linq;
using System.Threading;
using UnityEditor.AssetImporters;
using UnityEngine;
using UnityEngine.Tilemaps;
using Waveloom;

static class Generator
{
    static readonly MapBuilder builder = new MapBuilder { tilemap = new Tilemap(), cellsPerFrame = 100 };
    static readonly MapGenerator generator = new MapGenerator { seed = 7, size = new Vector3Int(20, 14, 0) };

    static RecipeAsset Import(string path)
    {
        var context = new AssetImportContext { assetPath = path };
        new RecipeImporter().OnImportAsset(context);
        return (RecipeAsset)context.mainObject;
    }

    static void Play(string job, long seed, Action begin)
    {
        builder.built.Calls = generator.failed.Calls = 0;
        generator.seed = seed;
        begin();
        while (generator.Frame()) Thread.Yield();
        string outcome = generator.Failure?.Message ?? string.Join(" ", generator.Map.Grid);
        Console.WriteLine($"{job}: {builder.built.Calls} built, {generator.failed.Calls} failed, busy {generator.IsBusy}; {outcome}");
    }

    static void Main()
    {
        generator.Components.Add(builder);
        builder.entries.Add(new MapBuilder.Entry { name = "grass", tile = new TileBase { name = "mine" } });
        Play("no recipe", 7, generator.Generate);
        generator.recipe = Import("damaged.wlr");
        Play("damaged", 7, generator.Generate);
        generator.recipe = Import("village.wlr");
        Play("random", -1, generator.Generate);
        Console.WriteLine($"seed: {generator.MapSeed}");
        Play("sized", 1, () => { generator.Generate(); generator.seed = 7; generator.Generate(); });
        Map first = generator.Map;
        Play("cancelled", 1, () => { generator.Generate(); generator.Cancel(); });
        Play("rerolled", 9, () => generator.Reroll(new Region(3, 2, 8, 6)));
        Play("filled", 8, () => generator.FillHoles(first.Grid.Select((tile, cell) => cell < 100 ? Request.Hole : tile).ToArray()));
        generator.pins.AddRange(new[] { new Pin("tower", 4, 3), new Pin(new Region(12, 3, 3, 2), "field", "flowers") });
        Play("pinned", 7, generator.Generate);
        generator.pins.Add(new Pin("sea", 4, 3));
        Play("impossible", 7, generator.Generate);
        foreach (var pair in builder.tilemap.Tiles)
        {
            Sprite sprite = (pair.Value as Tile)?.sprite;
            Console.WriteLine($"cell {pair.Key.x} {pair.Key.y}: " + (sprite == null ? pair.Value.name : $"{sprite.rect.x} {sprite.rect.y} {sprite.rect.width}"));
        }
        File.WriteAllBytes("atlas.png", builder.tilemap.Tiles.Values.OfType<Tile>().First().sprite.texture.Png);
    }
}
