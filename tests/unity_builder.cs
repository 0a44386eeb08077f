// Builds a map twice on the stub, and prints the scene. Arguments: the map, the Grid's layout and swizzle, and switches.
using System;
using System.IO;
using System.Linq;
using UnityEngine;
using UnityEngine.Tilemaps;
using Waveloom;

static class Builder
{
    static void Main(string[] arguments)
    {
        Map map = Map.Parse(File.ReadAllText(arguments[0]));
        var tilemap = new Tilemap
        {
            cellLayout = (GridLayout.CellLayout)Enum.Parse(typeof(GridLayout.CellLayout), arguments[1]),
            cellSwizzle = (GridLayout.CellSwizzle)Enum.Parse(typeof(GridLayout.CellSwizzle), arguments[2]),
        };
        var builder = new MapBuilder { tilemap = tilemap, cellSize = new Vector3(4, 4, 4) };
        if (arguments.Contains("flat")) builder.onGround = false;
        if (arguments.Contains("native")) builder.importedModels = false;
        if (arguments.Contains("isometric")) builder.isometric = true;
        if (arguments.Contains("pivot")) builder.pivot = new Vector3(-2, 0, 2);
        foreach (string name in map.Tiles.Select(tile => tile.Name))
            builder.entries.Add(new MapBuilder.Entry { name = name, tile = new TileBase { name = name }, prefab = new GameObject(name) });
        for (int build = 0; build < 2; build++)
        {
            builder.StartCoroutine(builder.Build(map));
            while (builder.Frame()) { }
        }
        foreach (Vector3Int cell in tilemap.Tiles.Keys)
        {
            Matrix4x4 matrix = tilemap.Matrices[cell];
            Print("tile", tilemap.Tiles[cell].name, new Vector3(cell.x, cell.y, cell.z), matrix.rotation.eulerAngles, matrix.lossyScale, Vector3.zero);
        }
        foreach (GameObject clone in UnityEngine.Object.Clones)
        {
            Transform holder = clone.transform.parent;
            Print("prefab", clone.name, holder.localPosition, holder.localRotation.eulerAngles, holder.localScale, clone.transform.localPosition);
        }
    }

    static void Print(string kind, string name, params Vector3[] vectors)
    {
        Console.WriteLine($"{kind} {name} " + string.Join(" ", vectors.Select(v => FormattableString.Invariant($"{v.x} {v.y} {v.z}"))));
    }
}
