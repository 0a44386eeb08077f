/* For runtimes.py: prints a run's memory, and the seconds of each call.  Usage: slices NAME.wlr SEED W H D */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "waveloom.h"

static int64_t file[1 << 20];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int count, char **words) {
    FILE *stream = count == 6 ? fopen(words[1], "rb") : NULL;
    if (!stream) return EXIT_FAILURE;
    int64_t file_bytes = (int64_t)fread(file, 1, sizeof file, stream);
    fclose(stream);
    waveloom_recipe recipe;
    waveloom_request request = {
        .seed = atoll(words[2]), .width = atoll(words[3]), .height = atoll(words[4]), .depth = atoll(words[5])};
    if (waveloom_recipe_open(&recipe, file, file_bytes) != WAVELOOM_OK) return EXIT_FAILURE;
    double began = now();
    int64_t bytes = waveloom_run_memory(&recipe, &request);
    waveloom_run *run = malloc((size_t)bytes);
    int64_t status = waveloom_run_start(run, bytes, &recipe, &request);
    printf("{\"bytes\": %lld, \"slices\": [%g", (long long)bytes, now() - began);
    while (status == WAVELOOM_RUNNING) {
        began = now();
        status = waveloom_run_advance(run, 0);
        printf(", %g", now() - began);
    }
    puts("]}");
    free(run);
    return status == WAVELOOM_SOLVED ? EXIT_SUCCESS : EXIT_FAILURE;
}
