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
            var byName = new Dictionary<string, Entry>();
            foreach (Entry entry in entries) byName[entry.name ?? ""] = entry;
            foreach (MapTile tile in source.Tiles)
            {
                if (byName.ContainsKey(tile.Name)) continue;
                byName[tile.Name] = new Entry();
                if (tile.Name.Trim() != "") Debug.LogWarning($"No entry is named '{tile.Name}', so its cells stay empty.", this);
            }
            if (tilemap != null) tilemap.ClearAllTiles();
            foreach (GameObject instance in instances) Destroy(instance);
            instances.Clear();
            yield return source.Visit(cell => Place(cell, byName[cell.Tile.Name]), cellsPerFrame);
            built.Invoke();
        }

        void Place(Cell cell, Entry entry)
        {
            var mirror = new Vector3(cell.Tile.ScaleX, 1, 1);
            Quaternion flat = Quaternion.Euler(0, 0, cell.Tile.AngleZ);
            if (entry.tile != null && tilemap != null)
            {
                var position = new Vector3Int(cell.Column, cell.Row, cell.Level);
                tilemap.SetTile(position, entry.tile);
                // Under LockTransform, the matrix would be ignored.
                tilemap.RemoveTileFlags(position, TileFlags.LockTransform);
                if (cell.Tile.Orientation != 0) tilemap.SetTransformMatrix(position, Matrix4x4.TRS(Vector3.zero, flat, mirror));
            }
            if (entry.prefab == null) return;
            // A holder turns and mirrors the prefab without disturbing the prefab's own transform.
            var holder = new GameObject(cell.Tile.Name);
            instances.Add(holder);
            holder.transform.SetParent(transform, false);
            holder.transform.localPosition = Vector3.Scale(cellSize, onGround
                ? new Vector3(cell.Column, cell.Level, cell.Row)
                : new Vector3(cell.Column, cell.Row, -cell.Level));
            holder.transform.localRotation = onGround ? Quaternion.Euler(0, cell.Tile.AngleY, 0) : flat;
            holder.transform.localScale = mirror;
            Instantiate(entry.prefab, holder.transform, false);
        }
    }
}
