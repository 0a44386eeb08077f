using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Waveloom
{
    /// <summary>waveloom.h, which says what each of these means.</summary>
    internal static class Native
    {
        // Not "waveloom": on Windows that would also be the name of this assembly's own file.
        const string Library = "waveloom_native";

        public const long TooLittleMemory = -5, FailedCheck = -10;
        public const long Square = 0, StaggeredColumns = 2;

        // Only 64-bit platforms have the library, so an IntPtr takes 8 bytes like every other field.
#pragma warning disable 649 // The library assigns the fields.
        public struct Recipe
        {
            public long Dimensions, Width, Height, Depth, FixedSize, Tiles, Orientations, Lattice, Odd, Hexagonal;
            public long TileWidth, TileHeight, AtlasColumns;
            public IntPtr Atlas;
            public long AtlasBytes;
            public IntPtr File;
            public long FileBytes;
        }

        public struct Tile
        {
            public IntPtr Name;
            public long Orientation, Tags;
        }

        public struct Box
        {
            public long X, Y, Z, Width, Height, Depth;
        }

        public struct Pin
        {
            public IntPtr Tiles;
            public long TileCount;
            public Box Box;
        }

        public struct Request
        {
            public long Seed, Width, Height, Depth;
            public IntPtr Pins;
            public long PinCount;
            public IntPtr Drawn;
            public long DrawnCount;
            public Box Reroll;
        }

        public struct Report
        {
            public long Status;
            public double Progress;
            public long Width, Height, Depth, X, Y, Z;
            public IntPtr Constraint;
        }
#pragma warning restore 649

        [DllImport(Library)] public static extern long waveloom_recipe_open(Memory recipe, Memory file, long fileBytes);
        [DllImport(Library)] public static extern long waveloom_recipe_tile(Memory recipe, long tile, out Tile description);
        [DllImport(Library)] public static extern IntPtr waveloom_recipe_tag(Memory recipe, long tile, long index);
        [DllImport(Library)] public static extern long waveloom_recipe_find(Memory recipe, byte[] word, [In, Out] byte[] tiles, long tileCount);
        [DllImport(Library)] public static extern long waveloom_run_memory(Memory recipe, ref Request request);
        [DllImport(Library)] public static extern long waveloom_run_start(Memory run, long bytes, Memory recipe, ref Request request);
        [DllImport(Library)] public static extern long waveloom_run_advance(Memory run, long work);
        [DllImport(Library)] public static extern long waveloom_run_report(Memory run, out Report report);
        [DllImport(Library)] public static extern long waveloom_run_tiles(Memory run, [Out] int[] cells, long cellCount);
        [DllImport(Library)] static extern IntPtr waveloom_message(long status);

        public static void CheckLibrary()
        {
            try { waveloom_message(0); }
            catch (DllNotFoundException error)
            {
                throw new DllNotFoundException($"There is no {Library} library for this platform. `waveloom runtime unity` writes them.", error);
            }
        }

        public static string Message(long status) => Text(waveloom_message(status));

        public static string Text(IntPtr utf8) => Marshal.PtrToStringUTF8(utf8);

        public static byte[] Word(string text) => Encoding.UTF8.GetBytes(text.Normalize() + '\0');

        /// <summary>Returns a result that is no error.</summary>
        public static long Checked(long result)
        {
            if (result >= 0) return result;
            if (result == TooLittleMemory) throw new OutOfMemoryException(Message(result));
            if (result == FailedCheck) throw new InvalidOperationException(Message(result));
            throw new ArgumentException(Message(result));
        }
    }
}
