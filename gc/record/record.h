/* Turns what the verifier sees into snapshots, for the viewer. The manual gives the format.
 *
 * A record's size does not depend on the heap's, and the number of records grows with the logarithm
 * of the number of collections. Objects are named by their indexes in the verifier's snapshot. Like
 * the verifier, the recorder ends the process if memory runs out. */
#ifndef USCHEME_RECORD_RECORD_H
#define USCHEME_RECORD_RECORD_H

#include "verify/verifier.h"

#include <jansson.h>

/* Takes over the record. */
typedef void gc_record_writer(void *context, json_t *record);

/* The recorder frees itself when the heap ends. False means that there was no memory for it. */
bool gc_add_recorder(struct gc_verifier *verifier, gc_record_writer *write, void *context);

/* A heap of at most this many cells is recorded cell by cell. */
enum { GC_SMALL_HEAP = 2048 };

/* json.c. Each function takes over the value that it is given. */

void gc_json_append(json_t *array, json_t *value);
void gc_json_put(json_t *object, const char *key, json_t *value);
void gc_json_put_count(json_t *object, const char *key, uint64_t count);
/* A flag that is false is left out. */
void gc_json_put_flag(json_t *object, const char *key, bool flag);
/* JSON must be UTF-8. In text that is not, each byte beyond ASCII is spelled \xNN. */
json_t *gc_json_text(const char *bytes);

/* history.c remembers what neither the verifier nor the collector can say once the last pause of a
 * collection has ended. */

enum { GC_MOST_MOMENTS = 32, GC_MOST_RUNS = GC_SMALL_HEAP / 2 };

/* What the collector's optional hooks said of an object before a pause, and what became of it. */
struct gc_note {
    bool is_young, is_remembered, is_promoted, is_counted;
    size_t count, count_after;
    gc_cell *new_address; /* NULL unless the object is known to be kept */
    size_t listed_as;     /* 1 + its index in the picture's list, or 0 */
};

/* One point of an incremental collection. */
struct gc_moment {
    enum gc_when { GC_PAUSE_BEGINS, GC_PAUSE_ENDS, GC_PROGRAM_RUNS } when;
    size_t pause; /* the one that ends, or is next; counted from 1 */
    uint64_t allocated, work;
};

/* One object through those moments. The manual explains `colours` and `same_from`. */
struct gc_track {
    const gc_cell *address;
    gc_word digest; /* of its words, to tell when the program changes them */
    bool is_reachable;
    uint8_t same_from;
    char colours[GC_MOST_MOMENTS + 1];
};

struct gc_recorder {
    struct gc_verifier *verifier;
    gc_record_writer *write;
    void *context;
    uint64_t allocated;               /* since the heap was made */
    uint64_t occupied;                /* kept by the last collection, or allocated since */
    json_int_t swept;                 /* as the last pause began */
    size_t steps;                     /* the pauses of this collection that have ended */
    struct gc_run runs[GC_MOST_RUNS]; /* what the program has filled since the last collection */
    size_t run_count;                 /* it goes on past the limit */
    ARRAY(struct gc_note) notes;      /* in a pause, one for each object of the snapshot */
    /* The first is the end of the first pause. A large heap has no others. */
    struct gc_moment moments[GC_MOST_MOMENTS];
    size_t moment_count;
    ARRAY(struct gc_track) tracks;
    size_t sorted_tracks; /* the first so many are in address order */
};

void gc_remember_run(struct gc_recorder *recorder, struct gc_run used);
void gc_remember_pause(struct gc_recorder *recorder, enum gc_when when);
/* For a collector that has marked while the program filled this run. */
void gc_remember_progress(struct gc_recorder *recorder, struct gc_run used);
/* NULL for an object that is newer than the last moment. */
struct gc_track *gc_track_of(const struct gc_recorder *recorder, const gc_cell *address);
gc_word gc_digest(const void *object);

/* fates.c fills in the notes. */

/* Adds blank ones, if none were taken before the pause. */
void gc_require_notes(struct gc_recorder *recorder);
void gc_take_notes(struct gc_recorder *recorder);
void gc_find_fates(struct gc_recorder *recorder);

/* map.c turns a collector's regions into a map of bounded size. */

/* Past these numbers of spaces and kinds, the rest are counted with the last. */
enum { GC_MAP_SPACES = 8, GC_MAP_KINDS = 8, GC_MAP_BLOCKS = GC_SMALL_HEAP + GC_MAP_SPACES };

/* A map gives each cell a position. The regions of one space lie end to end in address order, and
 * each space starts on a boundary between blocks. */
struct gc_map {
    const struct gc_layout *layout;
    size_t block, block_count;
    size_t *starts; /* the position of each region */
    struct gc_map_space {
        const char *name;
        size_t start, cells;
        bool ends_free;
    } spaces[GC_MAP_SPACES];
    size_t space_count, holes;
    size_t addresses[GC_MAP_BLOCKS]; /* the number that a finding gives a block's first cell */
    size_t used[GC_MAP_BLOCKS], live[GC_MAP_KINDS][GC_MAP_BLOCKS];
    bool has_object[GC_MAP_BLOCKS]; /* a live one starts in the block */
};

/* The cells in a block: 1 unless the heap is large. */
size_t gc_map_block_size(const struct gc_layout *layout);
/* The map starts zeroed, and `other` is the layout on the other side of the pause. The caller
 * frees `starts`. */
void gc_map_draw(struct gc_map *map, const struct gc_layout *layout, const struct gc_layout *other,
                 size_t block);
size_t gc_map_position(const struct gc_map *map, const gc_cell *address);
/* Counts an object as used, if it was allocated after the layout was read. */
void gc_map_add_object(struct gc_map *map, const gc_cell *address, size_t cells);
/* True for the first live object to start in its block. */
bool gc_map_add_live(struct gc_map *map, const gc_cell *address, size_t cells, size_t kind);
json_t *gc_map_json(const struct gc_map *map, size_t kind_count);

/* picture.c writes the part of a record that shows the heap. */

struct gc_picture {
    const struct gc_recorder *recorder;
    const struct gc_snapshot *snapshot;
    struct gc_note *notes;
    bool has_after; /* false if the collection failed */
    struct gc_map before, after;
    /* One for each block on each side, and the two ends of a finding's last pointer. */
    size_t listed[2 * GC_MAP_BLOCKS + 2], listed_count;
    size_t kind_examples[GC_MAP_KINDS], kind_count;
};

/* Adds its keys to a record. `slot` is where a finding's path ends, or NULL. */
void gc_put_picture(json_t *record, struct gc_recorder *recorder, bool has_after,
                    const struct gc_slot *slot);
void gc_put_runs(json_t *record, const struct gc_map *map, const struct gc_recorder *recorder);

/* objects.c */

/* -1 for an object that is not listed, or GC_NONE. */
json_int_t gc_index_in_list(const struct gc_picture *picture, size_t object);
bool gc_is_kept_by_ambiguity(const struct gc_snapshot *snapshot, size_t object);
/* The index of the object's kind in `kind_examples`, to which a new kind is added. */
size_t gc_kind_of(struct gc_picture *picture, size_t object);
json_t *gc_kinds_json(const struct gc_picture *picture);
json_t *gc_object_json(struct gc_picture *picture, size_t object);

#endif
