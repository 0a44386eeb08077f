namespace Waveloom
{
    public enum Shape { Square, Diamond, Hexagon }

    /// <summary>How a map's cells lie. Nothing here needs the engine.</summary>
    public sealed class Layout
    {
        /// <summary>Of a staggered map's cells. Any other map has squares.</summary>
        public Shape Shape { get; internal set; }

        /// <summary>Whether every second column lies half a cell down, rather than every second row half a cell right.</summary>
        public bool StaggersColumns { get; internal set; }

        internal bool StaggersOdd;
        internal int Width, Height;

        /// <summary>Where a cell lies, in tile widths and heights with y up. Isometric draws squares as diamonds.</summary>
        public (float x, float y) Position(Cell cell, bool isometric)
        {
            if (Shape == Shape.Square)
            {
                var (x, y) = TilemapCell(cell, isometric);
                return isometric ? ((x - y) / 2f, (x + y) / 2f) : (x, y);
            }
            float pitch = Shape == Shape.Hexagon ? 0.75f : 0.5f, shift = IsShifted(cell) ? 0.5f : 0;
            return StaggersColumns ? (cell.Column * pitch, cell.Row - shift) : (cell.Column + shift, cell.Row * pitch);
        }

        /// <summary>A cell's place in a Tilemap whose Grid has the same shape.</summary>
        public (int x, int y) TilemapCell(Cell cell, bool isometric)
        {
            if (Shape == Shape.Hexagon) return HexagonCell(cell);
            if (Shape == Shape.Diamond) return DiamondCell(cell);
            // As in Tiled, the map's first cell is the top corner, and its x runs down to the right.
            return isometric ? (cell.Row, Width - 1 - cell.Column) : (cell.Column, cell.Row);
        }

        /// <summary>Unity moves lines of odd y forwards. With flat tops, its x runs up and its y to the right.</summary>
        (int x, int y) HexagonCell(Cell cell)
        {
            bool cornerIsShifted = IsShifted(new Cell());
            if (StaggersColumns) return (cell.Row, cell.Column + (cornerIsShifted ? 0 : 1));
            return (cell.Column, cell.Row + (cornerIsShifted ? 1 : 0));
        }

        /// <summary>Unity's isometric x runs up to the right, and its y up to the left.</summary>
        (int x, int y) DiamondCell(Cell cell)
        {
            var (x, y) = Position(cell, false);
            var (cornerX, cornerY) = Position(new Cell(), false);
            float across = x - cornerX, up = y - cornerY;
            return ((int)(up + across), (int)(up - across));
        }

        /// <summary>Lines are counted as in the file, from the top left.</summary>
        bool IsShifted(Cell cell)
        {
            int line = StaggersColumns ? cell.Column : Height - 1 - cell.Row;
            return (line % 2 == 1) == StaggersOdd;
        }
    }
}
