/* Prints a JSON map, and exits as `waveloom generate` does.  Usage: example NAME.wlr SEED WxH[xD] */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "waveloom.h"

enum { EXIT_BAD_INPUT = 2, EXIT_IMPOSSIBLE = 3, EXIT_GAVE_UP = 4 };

static int refuse(const char *message) {
    fprintf(stderr, "error: %s\n", message);
    return EXIT_BAD_INPUT;
}

/* Returns the whole file, or NULL. */
static void *read_file(const char *path, int64_t *bytes) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *content = length >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length + 1) : NULL;
    if (content) *bytes = (int64_t)fread(content, 1, (size_t)length, file);
    fclose(file);
    return content;
}

/* Reads up to `most` whole numbers with an x between them. Returns how many, or 0 if the text is anything else. */
static int read_numbers(const char *text, int64_t *numbers, int most) {
    for (int count = 1; count <= most && isdigit((unsigned char)*text); count++) {
        char *end;
        errno = 0;
        numbers[count - 1] = strtoll(text, &end, 10);
        if (errno) return 0;
        if (*end != 'x') return *end ? 0 : count;
        text = end + 1;
    }
    return 0;
}

static void print_string(const char *text) {
    putchar('"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ') {
            printf("\\u%04x", (unsigned)*text);
        } else {
            putchar(*text);
        }
    }
    putchar('"');
}

static void print_map(const waveloom_recipe *recipe, const waveloom_request *request, const int32_t *cells,
                      int64_t cell_count) {
    printf("{\"format\":\"waveloom-map\",\"version\":%d,", recipe->orientations == 12 ? 2 : 1);
    printf("\"size\":[%" PRId64 ",%" PRId64, request->width, request->height);
    if (recipe->dimensions == 3) printf(",%" PRId64, request->depth);
    printf("],\"seed\":%" PRId64 ",\"tiles\":[", request->seed);
    for (int64_t number = 0; number < recipe->tiles; number++) {
        waveloom_tile tile;
        waveloom_recipe_tile(recipe, number, &tile);
        printf("%s{\"name\":", number ? "," : "");
        print_string(tile.name);
        printf(",\"orientation\":%" PRId64 "}", tile.orientation);
    }
    printf("],\"grid\":[");
    for (int64_t cell = 0; cell < cell_count; cell++) printf("%s%" PRId32, cell ? "," : "", cells[cell]);
    putchar(']');
    if (recipe->lattice != WAVELOOM_SQUARE) {
        printf(",\"stagger\":{\"shape\":\"%s\",\"axis\":\"%s\",\"index\":\"%s\"}",
               recipe->hexagonal ? "hexagon" : "diamond", recipe->lattice == WAVELOOM_STAGGERED_COLUMNS ? "x" : "y",
               recipe->odd ? "odd" : "even");
    }
    puts("}");
}

/* Prints the map of a run that has ended, or why it has none. Returns the exit code. */
static int tell(const waveloom_recipe *recipe, const waveloom_request *request, const waveloom_run *run) {
    waveloom_report report;
    int64_t status = waveloom_run_report(run, &report);
    if (status < 0) return refuse(waveloom_message(status));
    if (status != WAVELOOM_SOLVED) {
        fprintf(stderr, "%s\n", waveloom_message(status));
        if (report.x >= 0) {
            fprintf(stderr, "The trouble is at (%" PRId64 ", %" PRId64, report.x, report.y);
            if (recipe->dimensions == 3) fprintf(stderr, ", %" PRId64, report.z);
            fprintf(stderr, ")%s%s.\n", *report.constraint ? ", with " : "", report.constraint);
        }
        return status == WAVELOOM_IMPOSSIBLE ? EXIT_IMPOSSIBLE : EXIT_GAVE_UP;
    }
    int64_t cell_count = report.width * report.height * report.depth;
    int32_t *cells = malloc((size_t)cell_count * sizeof *cells);
    if (!cells) return refuse(waveloom_message(WAVELOOM_TOO_LITTLE_MEMORY));
    waveloom_run_tiles(run, cells, cell_count);
    print_map(recipe, request, cells, cell_count);
    free(cells);
    return EXIT_SUCCESS;
}

static int generate(const waveloom_recipe *recipe, const waveloom_request *request) {
    int64_t bytes = waveloom_run_memory(recipe, request);
    if (bytes < 0) return refuse(waveloom_message(bytes));
    waveloom_run *run = malloc((size_t)bytes);
    int64_t started = waveloom_run_start(run, bytes, recipe, request);
    if (started == WAVELOOM_RUNNING) {
        while (waveloom_run_advance(run, 0) == WAVELOOM_RUNNING) {
            /* A game would draw a frame here, once the frame's time is used. */
        }
    }
    int code = started < 0 ? refuse(waveloom_message(started)) : tell(recipe, request, run);
    free(run);
    return code;
}

int main(int count, char **words) {
    int64_t seed, size[3] = {0}, file_bytes = 0;
    if (count != 4 || !read_numbers(words[2], &seed, 1) || read_numbers(words[3], size, 3) < 2 || !size[0]) {
        return refuse("give a recipe, a seed and a size, like: example dungeon.wlr 7 64x44");
    }
    void *file = read_file(words[1], &file_bytes);
    if (!file) return refuse("the recipe cannot be read. Check the path.");
    waveloom_recipe recipe;
    waveloom_request request = {.seed = seed, .width = size[0], .height = size[1], .depth = size[2]};
    int64_t status = waveloom_recipe_open(&recipe, file, file_bytes);
    int code = status == WAVELOOM_OK ? generate(&recipe, &request) : refuse(waveloom_message(status));
    free(file);
    return code;
}
