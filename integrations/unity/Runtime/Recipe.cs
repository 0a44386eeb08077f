using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;

namespace Waveloom
{
    /// <summary>A recipe that `waveloom export` saved. Any number of threads may share one. Nothing here needs the engine.</summary>
    public sealed class Recipe
    {
        internal readonly Memory Handle;
        internal readonly Native.Recipe Facts;

        /// <summary>Copies the bytes of a .wlr file.</summary>
        /// <exception cref="FormatException">They are damaged, or need a newer library.</exception>
        public Recipe(byte[] file)
        {
            if (file == null) throw new ArgumentNullException(nameof(file));
            Native.CheckLibrary();
            using (var copy = new Memory(file.Length)) // It lasts as long as the handle.
            {
                Marshal.Copy(file, 0, copy.DangerousGetHandle(), file.Length);
                Handle = new Memory(Marshal.SizeOf<Native.Recipe>(), copy);
                long status = Native.waveloom_recipe_open(Handle, copy, file.Length);
                if (status < 0) throw new FormatException(Native.Message(status));
            }
            Facts = Marshal.PtrToStructure<Native.Recipe>(Handle.DangerousGetHandle());
            Tiles = Enumerable.Range(0, (int)Facts.Tiles).Select(ReadTile).ToList().AsReadOnly();
            GC.KeepAlive(Handle);
        }

        /// <summary>Of a map, unless a request gives another size.</summary>
        public int Width => (int)Facts.Width;
        public int Height => (int)Facts.Height;
        public int Levels => (int)Facts.Depth;

        /// <summary>A map's Grid holds indices into this.</summary>
        public IReadOnlyList<MapTile> Tiles { get; }

        /// <summary>The indices of the tiles that a word means: a name, a name and an orientation such as "road 1", or a tag.</summary>
        public int[] Find(string word)
        {
            var flags = new byte[Tiles.Count];
            Native.waveloom_recipe_find(Handle, Native.Word(word), flags, flags.Length);
            return Enumerable.Range(0, flags.Length).Where(tile => flags[tile] != 0).ToArray();
        }

        /// <summary>Begins a map, for the caller to advance. The request is copied.</summary>
        /// <exception cref="ArgumentException">The recipe cannot take that size, pin or drawn map.</exception>
        /// <exception cref="OutOfMemoryException">The map is too large for this machine.</exception>
        public Run Start(Request request) => new Run(this, request);

        /// <summary>Makes a whole map on this thread. It throws as Start does, too.</summary>
        /// <exception cref="NoMapException">There is none, or the search gave up.</exception>
        /// <exception cref="OperationCanceledException">The token was cancelled.</exception>
        public Map Generate(Request request, CancellationToken cancellation = default(CancellationToken), Action<float> progressed = null)
        {
            using (Run run = Start(request))
            {
                while (run.Status == Status.Running)
                {
                    cancellation.ThrowIfCancellationRequested();
                    run.Advance(milliseconds: 1);
                    progressed?.Invoke(run.Progress);
                }
                return run.Map ?? throw run.Failure;
            }
        }

        internal byte[] FlagsOf(Pin pin)
        {
            if (pin.Tiles == null || pin.Tiles.Length == 0) throw new ArgumentException("A pin has no tiles. Give it a name or a tag.");
            var flags = new byte[Tiles.Count];
            foreach (string word in pin.Tiles)
                if (Native.waveloom_recipe_find(Handle, Native.Word(word ?? ""), flags, flags.Length) < 0)
                    throw new ArgumentException($"A pin names '{word}', which is no tile or tag of the recipe.");
            return flags;
        }

        internal Layout LayoutOf(int width, int height) => new Layout
        {
            Shape = Facts.Lattice == Native.Square ? Shape.Square : Facts.Hexagonal != 0 ? Shape.Hexagon : Shape.Diamond,
            StaggersColumns = Facts.Lattice == Native.StaggeredColumns,
            StaggersOdd = Facts.Odd != 0,
            Width = width,
            Height = height,
        };

        internal byte[] AtlasPng()
        {
            var png = new byte[Facts.AtlasBytes];
            Marshal.Copy(Facts.Atlas, png, 0, png.Length);
            GC.KeepAlive(Handle);
            return png;
        }

        MapTile ReadTile(int index)
        {
            Native.waveloom_recipe_tile(Handle, index, out Native.Tile tile);
            var tags = new string[tile.Tags];
            for (int tag = 0; tag < tags.Length; tag++) tags[tag] = Native.Text(Native.waveloom_recipe_tag(Handle, index, tag));
            return new MapTile
            {
                Name = Native.Text(tile.Name),
                Orientation = (int)tile.Orientation,
                TurnsBySixths = Facts.Orientations == 12,
                TagList = tags,
            };
        }
    }
}
