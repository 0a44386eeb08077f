#if UNITY_5_3_OR_NEWER
using System;
using System.Collections;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.Events;

namespace Waveloom
{
    /// <summary>Makes a map on a worker thread, and has the Map Builder beside it build that.</summary>
    [RequireComponent(typeof(MapBuilder))]
    public sealed class MapGenerator : MonoBehaviour
    {
        const int RandomSeeds = 1000000000;

        [Tooltip("A .wlr file, which `waveloom export` saves.")]
        public RecipeAsset recipe;
        [Tooltip("With -1, each map has a new one.")]
        public long seed = -1;
        [Tooltip("In cells, with the levels of a 3D map in z. With zero, it is the recipe's own.")]
        public Vector3Int size;
        public List<Pin> pins = new List<Pin>();
        public bool generateOnStart = true;
        [Tooltip("Called if no map can be made. The last map stays. For success, see the builder's event.")]
        public UnityEvent failed = new UnityEvent();

        CancellationTokenSource cancellation;

        /// <summary>The last one that was solved, or null.</summary>
        public Map Map { get; private set; }

        /// <summary>Of Map.</summary>
        public long MapSeed { get; private set; }

        /// <summary>Why the last run made no map, or null. A NoMapException has the spot.</summary>
        public Exception Failure { get; private set; }

        /// <summary>Of the search, from 0 to 1.</summary>
        public float Progress { get; private set; }

        /// <summary>Whether it is searching or building.</summary>
        public bool IsBusy => cancellation != null;

        void Start()
        {
            if (generateOnStart && !IsBusy) Generate();
        }

        void OnDisable() => Cancel();

        /// <summary>Like the next two, it first cancels any run under way.</summary>
        public void Generate() => Begin(NewRequest(null));

        /// <summary>Keeps the tile that each cell has, and fills those that have Request.Hole. See Map.Grid for their order.</summary>
        public void FillHoles(IReadOnlyList<int> drawn) => Begin(NewRequest(new List<int>(drawn)));

        /// <summary>Makes a part of Map anew, and keeps the rest.</summary>
        public void Reroll(Region region)
        {
            if (Map == null) throw new InvalidOperationException("There is no map to reroll yet. Call Generate first.");
            Request request = NewRequest(Map.Grid);
            request.Width = Map.Width;
            request.Height = Map.Height;
            request.Levels = Map.Levels;
            request.Reroll = region;
            Begin(request);
        }

        /// <summary>Stops the search or the building, with no event.</summary>
        public void Cancel()
        {
            StopAllCoroutines();
            cancellation?.Cancel();
            cancellation = null;
        }

        Request NewRequest(IReadOnlyList<int> drawn)
        {
            var request = new Request { Width = size.x, Height = size.y, Levels = size.z, Drawn = drawn };
            request.Seed = seed == -1 ? UnityEngine.Random.Range(0, RandomSeeds) : seed;
            request.Pins.AddRange(pins);
            return request;
        }

        void Begin(Request request)
        {
            Cancel();
            cancellation = new CancellationTokenSource();
            Failure = null;
            Progress = 0;
            StartCoroutine(SolveAndBuild(request, cancellation.Token));
        }

        IEnumerator SolveAndBuild(Request request, CancellationToken token)
        {
            RecipeAsset asset = recipe;
            float progress = 0; // The worker of a cancelled run may still report, but only to its own variable.
            Task<Map> solving = Solve(asset, request, token, share => progress = share);
            do
            {
                Progress = progress;
                yield return null;
            } while (!solving.IsCompleted);
            if (solving.IsFaulted)
            {
                Fail(solving.Exception.InnerException);
                yield break;
            }
            Progress = 1;
            Map = solving.Result;
            MapSeed = request.Seed;
            var builder = GetComponent<MapBuilder>();
            bool canUseArt = builder.tilemap != null && Map.Levels == 1;
            yield return builder.Fill(Map, canUseArt ? asset.Art : null);
            cancellation = null;
            builder.built.Invoke();
        }

        /// <summary>Only the main thread may touch an asset, so the recipe is opened here. Any error ends up in the task.</summary>
        static async Task<Map> Solve(RecipeAsset asset, Request request, CancellationToken token, Action<float> progressed)
        {
            if (asset == null) throw new InvalidOperationException("Set the recipe to a .wlr file, which `waveloom export` saves.");
            Recipe opened = asset.Recipe;
            return await Task.Run(() => opened.Generate(request, token, progressed), token).ConfigureAwait(false);
        }

        void Fail(Exception failure)
        {
            cancellation = null;
            Failure = failure;
            if (failure is NoMapException) Debug.LogWarning(failure.Message, this);
            else Debug.LogException(failure, this);
            failed.Invoke();
        }
    }
}
#endif
