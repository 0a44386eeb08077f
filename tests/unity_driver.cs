// Prints a map's cells as the Unity package would place them, and "frame" wherever its coroutine waits.
using System;
using System.IO;
using System.Text;
using Waveloom;

static class Driver
{
    static int Main(string[] arguments)
    {
        try
        {
            var steps = Map.Parse(File.ReadAllText(arguments[0])).Visit(Print, 5);
            while (steps.MoveNext()) Console.WriteLine("frame");
            return 0;
        }
        catch (FormatException error)
        {
            Console.WriteLine(error.Message);
            return 2;
        }
    }

    static void Print(Cell cell)
    {
        MapTile tile = cell.Tile;
        string name = Convert.ToBase64String(Encoding.UTF8.GetBytes(tile.Name));
        Console.WriteLine($"{cell.Column},{cell.Row},{cell.Level},{tile.ScaleX},{tile.AngleZ},{tile.AngleY},{name}");
    }
}
