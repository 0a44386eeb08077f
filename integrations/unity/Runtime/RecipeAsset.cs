#if UNITY_5_3_OR_NEWER
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Tilemaps;

namespace Waveloom
{
    /// <summary>What a .wlr file among the assets becomes.</summary>
    public sealed class RecipeAsset : ScriptableObject
    {
        [SerializeField, HideInInspector] byte[] file = new byte[0];
        [System.NonSerialized] Recipe recipe;
        [System.NonSerialized] Tile[] art;

        public static RecipeAsset Create(byte[] file)
        {
            var asset = CreateInstance<RecipeAsset>();
            asset.file = file;
            return asset;
        }

        /// <exception cref="System.FormatException">The file is damaged, or needs a newer library.</exception>
        public Recipe Recipe => recipe ?? (recipe = new Recipe(file));

        /// <summary>The recipe's own picture of each tile, one unit wide. Leaving play mode destroys them.</summary>
        internal IReadOnlyList<TileBase> Art => art != null && art[0] != null ? art : art = CutAtlas();

        /// <summary>An import gives this same object a new file.</summary>
        void OnEnable()
        {
            recipe = null;
            art = null;
        }

        Tile[] CutAtlas()
        {
            var atlas = new Texture2D(1, 1, TextureFormat.RGBA32, false) { filterMode = FilterMode.Point };
            atlas.LoadImage(Recipe.AtlasPng());
            int width = (int)Recipe.Facts.TileWidth, height = (int)Recipe.Facts.TileHeight, columns = (int)Recipe.Facts.AtlasColumns;
            var tiles = new Tile[Recipe.Tiles.Count];
            for (int index = 0; index < tiles.Length; index++)
            {
                // A texture's y runs up.
                var place = new Rect(index % columns * width, atlas.height - (index / columns + 1) * height, width, height);
                tiles[index] = CreateInstance<Tile>();
                tiles[index].name = Recipe.Tiles[index].Name;
                tiles[index].sprite = Sprite.Create(atlas, place, new Vector2(0.5f, 0.5f), width, 0, SpriteMeshType.FullRect);
                tiles[index].colliderType = Tile.ColliderType.None;
            }
            return tiles;
        }
    }
}
#endif
