using System;
using System.Collections.Generic;

namespace Waveloom
{
    /// <summary>A corner and a size. As in a recipe, y counts down from the top or the back, and z is the level.</summary>
    [Serializable]
    public struct Region
    {
        public int X, Y, Z, Width, Height, Levels;

        public Region(int x, int y, int width, int height) : this(x, y, 0, width, height, 1) { }

        public Region(int x, int y, int z, int width, int height, int levels)
        {
            X = x; Y = y; Z = z;
            Width = width; Height = height; Levels = levels;
        }

        internal Native.Box ToNative() => new Native.Box { X = X, Y = Y, Z = Z, Width = Width, Height = Height, Depth = Levels };
    }

    /// <summary>Each cell of a region has one of some tiles.</summary>
    [Serializable]
    public struct Pin
    {
        /// <summary>Names of tiles, or tags.</summary>
        public string[] Tiles;

        /// <summary>A length of 0 counts as 1.</summary>
        public Region Region;

        public Pin(string tiles, int x, int y, int z = 0) : this(new Region(x, y, z, 1, 1, 1), tiles) { }

        public Pin(Region region, params string[] tiles)
        {
            Region = region;
            Tiles = tiles;
        }
    }

    /// <summary>What one map is to be. The same recipe and request give the same map on every machine.</summary>
    public sealed class Request
    {
        /// <summary>In Drawn, a cell that is to be filled.</summary>
        public const int Hole = -1;

        /// <summary>0 or more.</summary>
        public long Seed;

        /// <summary>All 0 for the recipe's own size. A 2D map needs no Levels.</summary>
        public int Width, Height, Levels;

        public readonly List<Pin> Pins = new List<Pin>();

        /// <summary>If set, the tile that each cell keeps, or Hole, in the order of Map.Grid.</summary>
        public IReadOnlyList<int> Drawn;

        /// <summary>A part of Drawn to make anew, unless its width is 0.</summary>
        public Region Reroll;
    }
}
