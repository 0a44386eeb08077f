/* Waveloom makes maps from a recipe that `waveloom export` saved. The same recipe, size and seed give Python's map.
 *
 * The library never allocates, has no global state and calls no other library. Any number of threads may share a
 * recipe; a run belongs to one thread at a time. Text is UTF-8, ends in a zero, and lasts as long as the file's bytes.
 * Cells are listed with x fastest, then y, then z. In 2D, y counts down from the top; in 3D, z is the height.
 * Every field of every struct takes 8 bytes, so none has padding.
 */
#ifndef WAVELOOM_H
#define WAVELOOM_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A status. Errors are negative. */
enum {
    WAVELOOM_OK = 0,
    WAVELOOM_RUNNING = 0,
    WAVELOOM_SOLVED = 1,
    WAVELOOM_IMPOSSIBLE = 2, /* it is proved that no map obeys the rules */
    WAVELOOM_GAVE_UP = 3,    /* the recipe's budget is spent; another seed may do */
    WAVELOOM_DAMAGED = -1,
    WAVELOOM_TOO_NEW = -2,
    WAVELOOM_WRONG_SIZE = -3,
    WAVELOOM_WRONG_ARGUMENT = -4,
    WAVELOOM_TOO_LITTLE_MEMORY = -5,
    WAVELOOM_MISALIGNED = -6,
    WAVELOOM_WRONG_PIN = -7,
    WAVELOOM_WRONG_MAP = -8,
    WAVELOOM_UNKNOWN_NAME = -9,
    WAVELOOM_FAILED_CHECK = -10 /* the finished map broke a rule, and is withheld */
};

enum { WAVELOOM_HOLE = -1 }; /* in place of a tile */

enum { WAVELOOM_SQUARE, WAVELOOM_STAGGERED_ROWS, WAVELOOM_STAGGERED_COLUMNS };

/* `waveloom_recipe_open` fills it in. It is only to be read, and needs no closing. */
typedef struct waveloom_recipe {
    int64_t dimensions;           /* 2 or 3 */
    int64_t width, height, depth; /* of a map, unless a request gives another size. In 2D the depth is 1 */
    int64_t fixed_size;           /* 1 if it has a drawn map or a mask, and so makes only that size */
    int64_t tiles;                /* their number; a map holds numbers below it */
    int64_t orientations;         /* 8, or 12 if hexagons are turned */
    int64_t lattice;              /* WAVELOOM_SQUARE or a staggered one */
    int64_t odd;                  /* 1 if the lines that are shifted are 1, 3, 5 and so on */
    int64_t hexagonal;            /* 1 if staggered cells are hexagons, 0 if they are diamonds */
    /* The atlas is a PNG of every tile's picture, already turned. Tile t is in column t % atlas_columns and row
     * t / atlas_columns. A tile that has no art is a plain colour. */
    int64_t tile_width, tile_height, atlas_columns;
    const uint8_t *atlas;
    int64_t atlas_bytes;
    const void *file;
    int64_t file_bytes;
} waveloom_recipe;

typedef struct waveloom_tile {
    const char *name;
    int64_t orientation; /* as in a JSON map: 0 to 3 are quarter turns anticlockwise, and 4 to 7 those mirrored */
    int64_t tags;        /* their number */
} waveloom_tile;

/* A corner and a size. In 2D, z is 0 and the depth 1. A length of 0 counts as 1 in a pin. */
typedef struct waveloom_box {
    int64_t x, y, z, width, height, depth;
} waveloom_box;

/* Each cell of a box has one of some tiles, as with a `place` constraint. */
typedef struct waveloom_pin {
    const uint8_t *tiles; /* a flag for each of the recipe's tiles, as `waveloom_recipe_find` sets them */
    int64_t tile_count;
    waveloom_box box;
} waveloom_pin;

/* Zero all that you do not need. */
typedef struct waveloom_request {
    int64_t seed;                 /* 0 or more */
    int64_t width, height, depth; /* all 0 for the recipe's own size. In 2D the depth is 0 or 1 */
    const waveloom_pin *pins;
    int64_t pin_count;
    const int32_t *drawn; /* for each cell, the tile that it keeps or WAVELOOM_HOLE. It replaces the recipe's drawing */
    int64_t drawn_count;
    waveloom_box reroll; /* a part of the drawn map to make anew, unless its width is 0 */
} waveloom_request;

typedef struct waveloom_report {
    int64_t status;
    double progress;              /* from 0 to 1. Repairs can lower it, and only a solved map has 1 */
    int64_t width, height, depth; /* of the map */
    int64_t x, y, z;              /* where nothing fitted or the search failed most; all -1 if it met no dead end */
    const char *constraint;       /* the one that last failed there; empty if none did */
} waveloom_report;

/* A run is the memory that `waveloom_run_start` was given. To cancel or end it, free that memory. */
typedef struct waveloom_run waveloom_run;

/* Checks a .wlr file through and through. Returns WAVELOOM_OK or an error. The bytes must begin at a multiple of 8, as
 * those from `malloc` do, and must stay unchanged while the recipe or any run of it is in use. */
int64_t waveloom_recipe_open(waveloom_recipe *recipe, const void *file, int64_t file_bytes);

/* Describes a tile. Returns WAVELOOM_OK, or WAVELOOM_WRONG_ARGUMENT if there is no such tile. */
int64_t waveloom_recipe_tile(const waveloom_recipe *recipe, int64_t tile, waveloom_tile *description);

/* One of a tile's tags, or NULL if it has no such tag. */
const char *waveloom_recipe_tag(const waveloom_recipe *recipe, int64_t tile, int64_t index);

/* Sets to 1 the flag of each tile that a word means: a name, a name and an orientation such as "road 1", or a tag.
 * Other flags stay as they are, so calls add up. Accents must be composed (NFC). `tile_count` is `recipe->tiles`.
 * Returns how many tiles the word means, or an error such as WAVELOOM_UNKNOWN_NAME. */
int64_t waveloom_recipe_find(const waveloom_recipe *recipe, const char *word, uint8_t *tiles, int64_t tile_count);

/* The bytes of memory that a run needs, or an error. */
int64_t waveloom_run_memory(const waveloom_recipe *recipe, const waveloom_request *request);

/* Begins a run in memory that begins at a multiple of 8 and may hold anything. It copies the request, with its pins and
 * its drawn map. Returns WAVELOOM_RUNNING or an error. After an error, there is no run. */
int64_t waveloom_run_start(waveloom_run *memory, int64_t memory_bytes, const waveloom_recipe *recipe,
                           const waveloom_request *request);

/* Does a slice of work, and returns the status. Give 0 for the default slice, which is a fraction of a millisecond on a
 * desktop, and call it until the frame's time is used. How the work is sliced never changes the map.
 * WAVELOOM_SOLVED comes only after the finished map was judged against every rule. */
int64_t waveloom_run_advance(waveloom_run *run, int64_t work);

/* Returns the status too. */
int64_t waveloom_run_report(const waveloom_run *run, waveloom_report *report);

/* Copies each cell's tile. Until the map is solved, a cell may be WAVELOOM_HOLE, and any may still change.
 * `cell_count` is width x height x depth. Returns the status, or WAVELOOM_WRONG_ARGUMENT. */
int64_t waveloom_run_tiles(const waveloom_run *run, int32_t *cells, int64_t cell_count);

/* A sentence for a status, which says what to do about it. */
const char *waveloom_message(int64_t status);

#ifdef __cplusplus
}
#endif

#endif
