using System;
using System.Collections.Generic;
using System.Linq;

namespace Waveloom
{
    /// <summary>An entry of a map's tile list.</summary>
    public struct MapTile
    {
        public string Name;

        /// <summary>0 to 3 are quarter turns anticlockwise; 4 to 7 are those mirrored left to right. Turned hexagons have 6 of each.</summary>
        public int Orientation;

        internal bool TurnsBySixths;
        internal string[] TagList;

        int Turns => TurnsBySixths ? 6 : 4;

        /// <summary>From a recipe. A JSON map has none.</summary>
        public IReadOnlyList<string> Tags => TagList ?? Array.Empty<string>();

        /// <summary>-1 if mirrored. Unity scales before it turns.</summary>
        public int ScaleX => Orientation < Turns ? 1 : -1;

        /// <summary>Degrees about z, for a sprite. A mirror that comes first reverses the turn.</summary>
        public int AngleZ => (Turns + ScaleX * (Orientation % Turns)) % Turns * 360 / Turns;

        /// <summary>Degrees about y, for a prefab on the ground. Unity's run clockwise when seen from above.</summary>
        public int AngleY => (360 - AngleZ) % 360;
    }

    /// <summary>A cell, counted from the bottom left corner of the map as it is drawn.</summary>
    public struct Cell
    {
        public int Column, Row, Level;
        public MapTile Tile;
        internal int TileIndex;
    }

    /// <summary>A map that a recipe made, or that Waveloom saved as JSON. Nothing here needs the engine.</summary>
    public sealed class Map
    {
        const int Version = 1, HexagonVersion = 2;
        IReadOnlyList<int> size, grid;
        IReadOnlyList<MapTile> tiles;

        Map() { }

        internal Map(IReadOnlyList<MapTile> tiles, Layout layout, int width, int height, int levels, int[] cells)
        {
            size = new[] { width, height, levels };
            grid = Array.AsReadOnly(cells);
            this.tiles = tiles;
            Layout = layout;
        }

        public int Width => size[0];
        public int Height => size[1];
        public int Levels => size.Count == 3 ? size[2] : 1;
        public IReadOnlyList<MapTile> Tiles => tiles;
        public Layout Layout { get; } = new Layout();

        /// <summary>Each cell's index into Tiles, with x fastest, then y from the top, then the level.</summary>
        public IReadOnlyList<int> Grid => grid;

        /// <summary>Its y counts from the top, as in a recipe.</summary>
        public MapTile TileAt(int x, int y, int z = 0)
        {
            if ((uint)x >= Width || (uint)y >= Height || (uint)z >= Levels)
                throw new ArgumentOutOfRangeException(null, $"({x}, {y}, {z}) is outside the map.");
            return tiles[grid[(z * Height + y) * Width + x]];
        }

        /// <exception cref="FormatException">The text is not a map that this package can read.</exception>
        public static Map Parse(string text)
        {
            var json = new Json(text);
            var map = new Map();
            string format = null;
            int version = 0;
            foreach (string key in json.Keys())
            {
                if (key == "format") format = json.String();
                else if (key == "version") version = json.Count();
                else if (key == "size") map.size = json.List(json.Count);
                else if (key == "tiles") map.tiles = json.List(() => ReadTile(json));
                else if (key == "grid") map.grid = json.List(json.Count);
                else if (key == "stagger") ReadStagger(json, map.Layout);
                else json.Skip();
            }
            json.End();
            Require(format == "waveloom-map" && version > 0, "is not a Waveloom map");
            bool turnsBySixths = version == HexagonVersion && map.Layout.Shape == Shape.Hexagon;
            if (version > Version && !turnsBySixths)
                throw new FormatException($"The map has version {version}, and this package reads {Version}. Upgrade it.");
            Require(map.size != null && map.tiles != null && map.grid != null, "lacks size, tiles or grid");
            Require(map.size.Count == 2 || map.size.Count == 3, "needs a size of two or three numbers");
            Require((double)map.Width * map.Height * map.Levels == map.grid.Count, "needs a grid entry for each cell");
            Require(map.grid.All(tile => tile < map.tiles.Count), "has a grid entry that is no tile");
            Require(map.tiles.All(tile => tile.Orientation < (turnsBySixths ? 12 : 8)), "has a tile with no such orientation");
            map.tiles = map.tiles.Select(tile => { tile.TurnsBySixths = turnsBySixths; return tile; }).ToList();
            map.Layout.Width = map.Width;
            map.Layout.Height = map.Height;
            return map;
        }

        /// <summary>Every cell. The file's y runs down the map and Unity's rows run up it.</summary>
        public IEnumerable<Cell> Cells()
        {
            for (int index = 0; index < grid.Count; index++)
                yield return new Cell
                {
                    Column = index % Width,
                    Row = Height - 1 - index / Width % Height,
                    Level = index / Width / Height,
                    Tile = tiles[grid[index]],
                    TileIndex = grid[index],
                };
        }

        /// <summary>A coroutine that places so many cells in each frame.</summary>
        public System.Collections.IEnumerator Visit(Action<Cell> place, int cellsPerFrame)
        {
            int placed = 0;
            foreach (Cell cell in Cells())
            {
                place(cell);
                if (++placed % Math.Max(1, cellsPerFrame) == 0 && placed < grid.Count) yield return null;
            }
        }

        static MapTile ReadTile(Json json)
        {
            var tile = new MapTile();
            foreach (string key in json.Keys())
            {
                if (key == "name") tile.Name = json.String();
                else if (key == "orientation") tile.Orientation = json.Count();
                else json.Skip();
            }
            Require(tile.Name != null, "has a tile without a name");
            return tile;
        }

        static void ReadStagger(Json json, Layout layout)
        {
            string shape = null, axis = null, index = null;
            foreach (string key in json.Keys())
            {
                if (key == "shape") shape = json.String();
                else if (key == "axis") axis = json.String();
                else if (key == "index") index = json.String();
                else json.Skip();
            }
            Require(shape == "hexagon" || shape == "diamond", "needs a stagger shape of hexagon or diamond");
            Require(axis == "x" || axis == "y", "needs a stagger axis of x or y");
            Require(index == "odd" || index == "even", "needs a stagger index of odd or even");
            layout.Shape = shape == "hexagon" ? Shape.Hexagon : Shape.Diamond;
            layout.StaggersColumns = axis == "x";
            layout.StaggersOdd = index == "odd";
        }

        static void Require(bool holds, string fault)
        {
            if (!holds) throw new FormatException($"The file {fault}. Save it again as .json.");
        }
    }
}
