#if UNITY_5_3_OR_NEWER
using System;
using System.Collections;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Events;
using UnityEngine.Tilemaps;

namespace Waveloom
{
    /// <summary>Paints a Tilemap, places prefabs or does both, by tile name.</summary>
    public sealed class MapBuilder : MonoBehaviour
    {
        [Serializable]
        public sealed class Entry
        {
            [Tooltip("The tile's name in the map. With no tile and no prefab, its cells stay empty.")]
            public string name;
            public TileBase tile;
            public GameObject prefab;
        }

        [Tooltip("A map saved as .json. If set, it is built on Start.")]
        public TextAsset map;
        public List<Entry> entries = new List<Entry>();
        public Tilemap tilemap;
        [Tooltip("Whether prefabs stand on the XZ plane, or lie in the XY plane as sprites do.")]
        public bool onGround = true;
        [Tooltip("Whether prefabs on the ground are imported models, such as .glb files. Importers negate x, which calls for a half turn.")]
        public bool importedModels = true;
        [Tooltip("Whether the prefabs of a map of squares are laid out as diamonds. A Tilemap follows its own Grid.")]
        public bool isometric;
        [Tooltip("The point of a prefab that it is placed by and turns about: the middle of its floor.")]
        public Vector3 pivot;
        public Vector3 cellSize = Vector3.one;
        public int cellsPerFrame = 500;
        public UnityEvent built = new UnityEvent();

        readonly List<GameObject> instances = new List<GameObject>();

        void Start()
        {
            if (map != null) StartCoroutine(Build(Map.Parse(map.text)));
        }

        /// <summary>Clears the Tilemap and the prefabs of the last build, and builds over several frames.</summary>
        public IEnumerator Build(Map source)
        {
            yield return Fill(source, null);
            built.Invoke();
        }

        /// <summary>A name with no entry is painted from the art, if given: a picture for each tile, already turned.</summary>
        internal IEnumerator Fill(Map source, IReadOnlyList<TileBase> art)
        {
            var byName = new Dictionary<string, Entry>();
            foreach (Entry entry in entries) byName[entry.name ?? ""] = entry;
            foreach (MapTile tile in source.Tiles)
            {
                if (byName.ContainsKey(tile.Name) || art != null) continue;
                byName[tile.Name] = new Entry();
                if (tile.Name.Trim() != "") Debug.LogWarning($"No entry is named '{tile.Name}', so its cells stay empty.", this);
            }
            if (tilemap != null)
            {
                CheckGrid(source.Layout);
                tilemap.ClearAllTiles();
            }
            foreach (GameObject instance in instances) Destroy(instance);
            instances.Clear();
            yield return source.Visit(cell =>
            {
                if (byName.TryGetValue(cell.Tile.Name, out Entry entry)) Place(cell, entry, source.Layout);
                else tilemap.SetTile(TilemapCell(cell, source.Layout), art[cell.TileIndex]);
            }, cellsPerFrame);
        }

        bool GridIsIsometric =>
            tilemap.cellLayout == GridLayout.CellLayout.Isometric || tilemap.cellLayout == GridLayout.CellLayout.IsometricZAsY;

        void CheckGrid(Layout layout)
        {
            bool hexagonal = tilemap.cellLayout == GridLayout.CellLayout.Hexagon;
            bool flatTop = tilemap.cellSwizzle == GridLayout.CellSwizzle.YXZ;
            string needed = null;
            if (layout.Shape == Shape.Square && hexagonal) needed = "Rectangular or Isometric";
            if (layout.Shape == Shape.Diamond && !GridIsIsometric) needed = "Isometric";
            if (layout.Shape == Shape.Hexagon && (!hexagonal || flatTop != layout.StaggersColumns))
                needed = layout.StaggersColumns ? "Hexagonal Flat Top" : "Hexagonal Point Top";
            if (needed != null) Debug.LogWarning($"The map's tiles will not meet on this Grid. Use a Tilemap that is {needed}.", this);
        }

        void Place(Cell cell, Entry entry, Layout layout)
        {
            if (entry.tile != null && tilemap != null) Paint(cell, entry.tile, layout);
            if (entry.prefab != null) Spawn(cell, entry.prefab, layout);
        }

        Vector3Int TilemapCell(Cell cell, Layout layout)
        {
            var (x, y) = layout.TilemapCell(cell, GridIsIsometric);
            return new Vector3Int(x, y, cell.Level);
        }

        void Paint(Cell cell, TileBase tile, Layout layout)
        {
            Vector3Int position = TilemapCell(cell, layout);
            tilemap.SetTile(position, tile);
            // Under LockTransform, the matrix would be ignored.
            tilemap.RemoveTileFlags(position, TileFlags.LockTransform);
            if (cell.Tile.Orientation == 0) return;
            Quaternion turn = Quaternion.Euler(0, 0, cell.Tile.AngleZ);
            tilemap.SetTransformMatrix(position, Matrix4x4.TRS(Vector3.zero, turn, new Vector3(cell.Tile.ScaleX, 1, 1)));
        }

        void Spawn(Cell cell, GameObject prefab, Layout layout)
        {
            var (x, y) = layout.Position(cell, isometric);
            // glTF's +z is the bottom of the map and ours is the top. Importers negate x in place of z, which is a half turn more.
            int angleY = cell.Tile.AngleY + (importedModels ? 180 : 0);
            // A holder turns and mirrors the prefab, which keeps its own rotation and scale.
            var holder = new GameObject(cell.Tile.Name);
            instances.Add(holder);
            holder.transform.SetParent(transform, false);
            holder.transform.localPosition = Vector3.Scale(cellSize, onGround ? new Vector3(x, cell.Level, y) : new Vector3(x, y, -cell.Level));
            holder.transform.localRotation = onGround ? Quaternion.Euler(0, angleY, 0) : Quaternion.Euler(0, 0, cell.Tile.AngleZ);
            holder.transform.localScale = new Vector3(cell.Tile.ScaleX, 1, 1);
            Instantiate(prefab, holder.transform, false).transform.localPosition -= pivot;
        }
    }
}
#endif
