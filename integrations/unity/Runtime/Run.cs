using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Runtime.InteropServices;

namespace Waveloom
{
    public enum Status
    {
        Running,
        /// <summary>The map was judged against every rule.</summary>
        Solved,
        /// <summary>It is proved that no map obeys the rules.</summary>
        Impossible,
        /// <summary>The recipe's budget is spent. Another seed may do.</summary>
        GaveUp,
    }

    /// <summary>A run ended as impossible, or gave up.</summary>
    public sealed class NoMapException : Exception
    {
        public Status Status { get; }

        /// <summary>Where nothing fitted or the search failed most, or null if it met no dead end.</summary>
        public (int x, int y, int z)? Spot { get; }

        /// <summary>The one that last failed at the spot. It is empty if none did.</summary>
        public string Constraint { get; }

        public override string Message => Native.Message((long)Status)
            + (Spot == null ? "" : $" The trouble is at {Spot}.") + (Constraint == "" ? "" : $" It concerns {Constraint}.");

        internal NoMapException(Native.Report report)
        {
            Status = (Status)report.Status;
            Constraint = Native.Text(report.Constraint);
            if (report.X >= 0) Spot = ((int)report.X, (int)report.Y, (int)report.Z);
        }
    }

    /// <summary>The search for one map. Any thread may read its properties or dispose of it while another advances it.</summary>
    public sealed class Run : IDisposable
    {
        readonly Recipe recipe;
        readonly Memory memory;
        readonly object advancing = new object();
        volatile Status status; // written last, so that whoever sees the end also sees the result
        volatile float progress;

        internal Run(Recipe recipe, Request request)
        {
            this.recipe = recipe;
            var pinned = new List<GCHandle>();
            try
            {
                Native.Request native = ToNative(request, pinned);
                long bytes = Native.Checked(Native.waveloom_run_memory(recipe.Handle, ref native));
                memory = new Memory(bytes, recipe.Handle);
                Native.Checked(Native.waveloom_run_start(memory, bytes, recipe.Handle, ref native));
            }
            finally
            {
                foreach (GCHandle handle in pinned) handle.Free();
            }
        }

        public Status Status => status;

        /// <summary>From 0 to 1. Repairs can lower it, and only a solved map has 1.</summary>
        public float Progress => progress;

        /// <summary>Null until it is solved.</summary>
        public Map Map { get; private set; }

        /// <summary>Null unless it is impossible or gave up.</summary>
        public NoMapException Failure { get; private set; }

        /// <summary>Works for about that long, and does at least one slice. How the work is divided never changes the map.</summary>
        /// <exception cref="ObjectDisposedException">The run was cancelled.</exception>
        public Status Advance(double milliseconds = 0)
        {
            lock (advancing)
            {
                if (status != Status.Running) return status;
                var clock = Stopwatch.StartNew();
                while (Native.Checked(Native.waveloom_run_advance(memory, 0)) == (long)Status.Running)
                    if (clock.Elapsed.TotalMilliseconds >= milliseconds) break;
                ReadReport();
                return status;
            }
        }

        /// <summary>Cancels it and frees its memory. A run that has ended has freed it already.</summary>
        public void Dispose() => memory.Dispose();

        Native.Request ToNative(Request request, List<GCHandle> pinned)
        {
            Func<Array, IntPtr> addressOf = array =>
            {
                pinned.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
                return pinned.Last().AddrOfPinnedObject();
            };
            Native.Pin[] pins = request.Pins.Select(pin => new Native.Pin
            {
                Tiles = addressOf(recipe.FlagsOf(pin)),
                TileCount = recipe.Tiles.Count,
                Box = pin.Region.ToNative(),
            }).ToArray();
            int[] drawn = request.Drawn?.ToArray() ?? new int[0];
            return new Native.Request
            {
                Seed = request.Seed,
                Width = request.Width,
                Height = request.Height,
                Depth = request.Levels,
                Pins = addressOf(pins),
                PinCount = pins.Length,
                Drawn = addressOf(drawn),
                DrawnCount = drawn.Length,
                Reroll = request.Reroll.ToNative(),
            };
        }

        void ReadReport()
        {
            var now = (Status)Native.waveloom_run_report(memory, out Native.Report report);
            if (now == Status.Solved)
            {
                var cells = new int[report.Width * report.Height * report.Depth];
                Native.Checked(Native.waveloom_run_tiles(memory, cells, cells.Length));
                int width = (int)report.Width, height = (int)report.Height;
                Map = new Map(recipe.Tiles, recipe.LayoutOf(width, height), width, height, (int)report.Depth, cells);
            }
            else if (now != Status.Running)
            {
                Failure = new NoMapException(report);
                GC.KeepAlive(recipe); // The text lies in its file.
            }
            progress = (float)report.Progress;
            status = now;
            if (now != Status.Running) memory.Dispose();
        }
    }
}
