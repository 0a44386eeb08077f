#if UNITY_EDITOR
using System.IO;
using UnityEditor.AssetImporters;

namespace Waveloom
{
    /// <summary>It does not open the recipe, since the library may not be imported yet.</summary>
    [ScriptedImporter(1, "wlr")]
    internal sealed class RecipeImporter : ScriptedImporter
    {
        public override void OnImportAsset(AssetImportContext context)
        {
            RecipeAsset asset = RecipeAsset.Create(File.ReadAllBytes(context.assetPath));
            context.AddObjectToAsset("recipe", asset);
            context.SetMainObject(asset);
        }
    }
}
#endif
