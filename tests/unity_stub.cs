// The part of Unity's API that the package calls. It only records what it is given.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 zero => new Vector3(0, 0, 0);
        public static Vector3 one => new Vector3(1, 1, 1);
        public static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => new Vector3(a.x - b.x, a.y - b.y, a.z - b.z);
    }

    public struct Vector2 { public Vector2(float x, float y) { } }

    public struct Rect
    {
        public float x, y, width, height;
        public Rect(float x, float y, float width, float height) { this.x = x; this.y = y; this.width = width; this.height = height; }
    }

    public struct Vector3Int
    {
        public int x, y, z;
        public Vector3Int(int x, int y, int z) { this.x = x; this.y = y; this.z = z; }
    }

    public struct Quaternion
    {
        public Vector3 eulerAngles;
        public static Quaternion Euler(float x, float y, float z) => new Quaternion { eulerAngles = new Vector3(x, y, z) };
    }

    public struct Matrix4x4
    {
        public Quaternion rotation;
        public Vector3 lossyScale;
        public static Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s) => new Matrix4x4 { rotation = q, lossyScale = s };
    }

    public class Object
    {
        public static readonly List<GameObject> Clones = new List<GameObject>();
        public string name;

        public static GameObject Instantiate(GameObject original, Transform parent, bool worldPositionStays)
        {
            var clone = new GameObject(original.name);
            clone.transform.SetParent(parent, worldPositionStays);
            Clones.Add(clone);
            return clone;
        }

        public static void Destroy(Object target) => Clones.RemoveAll(clone => clone.transform.parent == ((GameObject)target).transform);
    }

    public class Transform
    {
        public Transform parent;
        public Vector3 localPosition, localScale = Vector3.one;
        public Quaternion localRotation;
        public void SetParent(Transform parent, bool worldPositionStays) { this.parent = parent; }
    }

    public class GameObject : Object
    {
        public Transform transform { get; } = new Transform();
        public GameObject(string name) { this.name = name; }
    }

    public class MonoBehaviour : Object
    {
        public Transform transform { get; } = new Transform();
        public readonly List<object> Components = new List<object>();
        readonly List<IEnumerator> coroutines = new List<IEnumerator>();

        public T GetComponent<T>() => Components.OfType<T>().Single();
        public void StopAllCoroutines() => coroutines.Clear();

        public void StartCoroutine(IEnumerator routine)
        {
            IEnumerator flat = Flattened(routine);
            coroutines.Add(flat);
            Resume(flat);
        }

        /// <summary>Plays one frame. Returns whether any coroutine is left.</summary>
        public bool Frame()
        {
            foreach (IEnumerator routine in coroutines.ToList()) Resume(routine);
            return coroutines.Count > 0;
        }

        void Resume(IEnumerator routine)
        {
            if (!routine.MoveNext()) coroutines.Remove(routine);
        }

        static IEnumerator Flattened(IEnumerator routine)
        {
            while (routine.MoveNext())
            {
                if (!(routine.Current is IEnumerator)) yield return null;
                else for (IEnumerator inner = Flattened((IEnumerator)routine.Current); inner.MoveNext();) yield return null;
            }
        }
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject, new() => new T();
    }

    public enum TextureFormat { RGBA32 }
    public enum FilterMode { Point }
    public enum SpriteMeshType { FullRect }

    public class Texture2D : Object
    {
        public byte[] Png;
        public FilterMode filterMode { get; set; }
        public int height => System.Net.IPAddress.NetworkToHostOrder(BitConverter.ToInt32(Png, 20));
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain) { }
        public bool LoadImage(byte[] data) => (Png = data) != null;
    }

    public class Sprite : Object
    {
        public Texture2D texture;
        public Rect rect;

        public static Sprite Create(Texture2D texture, Rect rect, Vector2 pivot, float pixelsPerUnit, uint extrude, SpriteMeshType meshType) =>
            new Sprite { texture = texture, rect = rect };
    }

    public class GridLayout : Object
    {
        public enum CellLayout { Rectangle, Hexagon, Isometric, IsometricZAsY }
        public enum CellSwizzle { XYZ, XZY, YXZ, YZX, ZXY, ZYX }
        public CellLayout cellLayout { get; set; }
        public CellSwizzle cellSwizzle { get; set; }
    }

    public class TextAsset : Object { public string text { get; set; } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public class SerializeField : Attribute { }
    public class HideInInspector : Attribute { }
    public class RequireComponent : Attribute { public RequireComponent(Type requiredComponent) { } }
    public static class Random { public static int Range(int minInclusive, int maxExclusive) => maxExclusive - 1; }

    public static class Debug
    {
        public static void LogWarning(object message, Object context) => Console.Error.WriteLine(message);
        public static void LogException(Exception exception, Object context) => Console.Error.WriteLine(exception.Message);
    }
}

namespace UnityEngine.Events
{
    public class UnityEvent
    {
        public int Calls;
        public void Invoke() => Calls++;
    }
}

namespace UnityEditor.AssetImporters
{
    public class ScriptedImporterAttribute : Attribute { public ScriptedImporterAttribute(int version, string ext) { } }
    public abstract class ScriptedImporter { public abstract void OnImportAsset(AssetImportContext ctx); }

    public class AssetImportContext
    {
        public string assetPath { get; set; }
        public UnityEngine.Object mainObject { get; private set; }
        public void AddObjectToAsset(string identifier, UnityEngine.Object obj) { }
        public void SetMainObject(UnityEngine.Object obj) => mainObject = obj;
    }
}

namespace UnityEngine.Tilemaps
{
    public enum TileFlags { LockTransform = 2 }
    public class TileBase : ScriptableObject { }

    public class Tile : TileBase
    {
        public enum ColliderType { None }
        public Sprite sprite { get; set; }
        public ColliderType colliderType { get; set; }
    }

    public class Tilemap : GridLayout
    {
        public readonly Dictionary<Vector3Int, TileBase> Tiles = new Dictionary<Vector3Int, TileBase>();
        public readonly Dictionary<Vector3Int, Matrix4x4> Matrices = new Dictionary<Vector3Int, Matrix4x4>();
        readonly HashSet<Vector3Int> locked = new HashSet<Vector3Int>();

        public void ClearAllTiles() => Tiles.Clear();
        public void RemoveTileFlags(Vector3Int position, TileFlags flags) => locked.Remove(position);

        public void SetTile(Vector3Int position, TileBase tile)
        {
            Tiles[position] = tile;
            Matrices[position] = Matrix4x4.TRS(Vector3.zero, new Quaternion(), Vector3.one);
            locked.Add(position);
        }

        public void SetTransformMatrix(Vector3Int position, Matrix4x4 transform)
        {
            if (!locked.Contains(position)) Matrices[position] = transform;
        }
    }
}
