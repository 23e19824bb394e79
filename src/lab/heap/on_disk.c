/* uscheme-lab heap unreachable --memory: mark and sweep in a temporary database.
 *
 * Every object starts in the table `white`. Marking takes an object out, and puts its references in
 * the queue `found`; what is left at the end is garbage. Reading a table in address order is many
 * times faster than seeking in it, so references leave the queue in large batches, which are
 * sorted.
 *
 * SQLite unlinks each of its files as it opens it, so none is left however the run ends. */
#include "lab/heap/heap.h"

#include <signal.h>
#include <sqlite3.h>
#include <unistd.h>

/* A row holds a piece of an object: a blob of references, and the address of the next piece or 0.
 * Later pieces have negative addresses, which no input can name, and so do those of the roots. */
enum { PIECE_REFERENCES = 100, ROOTS = -1 };

static const char schema[] =
    "PRAGMA journal_mode = OFF; PRAGMA secure_delete = OFF; BEGIN;"
    "CREATE TABLE loaded (address, line, targets, rest);"
    "CREATE TABLE white (address INTEGER PRIMARY KEY, line, targets, rest);"
    "CREATE TABLE found (targets);"; /* in the order of rowid */

/* Sorting once is much faster than keeping an index while the rows arrive. */
static const char indexing[] = "INSERT OR FAIL INTO white SELECT * FROM loaded ORDER BY address";

static const char first_repeat[] =
    "SELECT address, line, earliest FROM loaded JOIN"
    " (SELECT address, min(line) AS earliest FROM loaded GROUP BY address HAVING count(*) > 1)"
    " USING (address) WHERE line > earliest ORDER BY line LIMIT 1";

static const char sweeping[] = "SELECT address FROM white WHERE address >= 0 ORDER BY line";

struct piece {
    int64_t address, line;
    int count;
    int64_t targets[PIECE_REFERENCES];
};

struct database {
    sqlite3 *connection;
    sqlite3_stmt *add_piece, *get_piece, *remove_piece, *enqueue, *dequeue;
    struct piece piece;     /* that is being read */
    int64_t lowest_address; /* given to a piece so far */
    int64_t dequeued;       /* rows of `found` */
    uint64_t objects;
    const char *stage; /* NULL when progress is not shown */
    time_t started, shown;
};

/* Progress. The cursor goes back to the start of the line, so that an error overwrites it. */

static int show_progress(void *context) {
    struct database *database = context;
    time_t now = time(NULL);
    if (database->stage != NULL && now != database->shown) {
        fprintf(stderr, "\033[K%s %" PRIu64 " objects, %.0f s\r", database->stage,
                database->objects, difftime(now, database->started));
        database->shown = now;
    }
    return 0;
}

static void begin_stage(struct database *database, const char *stage) {
    if (isatty(STDERR_FILENO)) {
        fputs("\033[K", stderr);
        database->stage = stage;
        database->shown = 0;
        show_progress(database);
    }
}

/* Statements */

static int sql_checked(struct database *database, int result) {
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) {
        return result;
    }
    begin_stage(database, NULL);
    if (result == SQLITE_NOMEM) {
        fatal("out of memory: the system allows less than --memory; lower it");
    }
    fatal("cannot write the temporary database: %s; set TMPDIR to a folder with more room",
          sqlite3_errstr(result));
}

static sqlite3_stmt *prepare(struct database *database, const char *sql) {
    sqlite3_stmt *statement = NULL;
    sql_checked(database, sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL));
    return statement;
}

static bool next_row(struct database *database, sqlite3_stmt *statement) {
    return sql_checked(database, sqlite3_step(statement)) == SQLITE_ROW;
}

static uint64_t column(sqlite3_stmt *statement, int index) {
    return (uint64_t)sqlite3_column_int64(statement, index);
}

static void run(struct database *database, sqlite3_stmt *statement) {
    next_row(database, statement);
    sqlite3_reset(statement);
}

/* The stages */

/* The cache's size also bounds each sort. */
static void open_database(struct database *database, size_t cache_bytes) {
    enum { STEPS_BETWEEN_LOOKS = 100000 };
    scoped char *sql =
        lab_format("PRAGMA temp_store = FILE; PRAGMA mmap_size = 0; PRAGMA cache_size = -%zu; %s",
                   cache_bytes / 1024, schema);
    sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
    sql_checked(database, sqlite3_open("", &database->connection));
    sqlite3_progress_handler(database->connection, STEPS_BETWEEN_LOOKS, show_progress, database);
    sql_checked(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
}

static void store_piece(struct database *database, int64_t rest) {
    struct piece *piece = &database->piece;
    sqlite3_stmt *add = database->add_piece;
    sqlite3_bind_int64(add, 1, piece->address);
    sqlite3_bind_int64(add, 2, piece->line);
    sqlite3_bind_blob(add, 3, piece->targets, piece->count * (int)sizeof(int64_t), SQLITE_STATIC);
    sqlite3_bind_int64(add, 4, rest);
    run(database, add);
    piece->count = 0;
}

static void add_object(void *context, uint64_t address, uint64_t line) {
    struct database *database = context;
    store_piece(database, 0);
    database->piece.address = (int64_t)address;
    database->piece.line = (int64_t)line;
    database->objects++;
}

static void add_reference(void *context, uint64_t address) {
    struct database *database = context;
    struct piece *piece = &database->piece;
    if (piece->count == PIECE_REFERENCES) {
        store_piece(database, --database->lowest_address);
        piece->address = database->lowest_address;
    }
    piece->targets[piece->count++] = (int64_t)address;
}

static void load(struct database *database, struct input input) {
    database->add_piece = prepare(database, "INSERT INTO loaded VALUES (?, ?, ?, ?)");
    database->piece.address = database->lowest_address = ROOTS;
    lines_read(input, &(struct heap_sink){database, add_object, add_reference});
    store_piece(database, 0);
}

static void index_addresses(struct database *database, const char *name) {
    int result = sqlite3_exec(database->connection, indexing, NULL, NULL, NULL);
    if (result == SQLITE_CONSTRAINT) {
        sqlite3_stmt *repeat = prepare(database, first_repeat);
        next_row(database, repeat);
        begin_stage(database, NULL);
        lines_fail_repeat(name, column(repeat, 0), column(repeat, 1), column(repeat, 2));
    }
    sql_checked(database, result);
}

/* Does nothing if no white piece has the address. Returns that of the next piece, or 0. */
static int64_t mark_piece(struct database *database, int64_t address) {
    sqlite3_stmt *get = database->get_piece;
    sqlite3_bind_int64(get, 1, address);
    if (!next_row(database, get)) {
        sqlite3_reset(get);
        return 0;
    }
    int64_t rest = sqlite3_column_int64(get, 1);
    sql_checked(database, sqlite3_bind_value(database->enqueue, 1, sqlite3_column_value(get, 0)));
    sqlite3_reset(get);
    run(database, database->enqueue);
    sqlite3_bind_int64(database->remove_piece, 1, address);
    run(database, database->remove_piece);
    return rest;
}

static void mark_object(struct database *database, int64_t address) {
    do {
        address = mark_piece(database, address);
    } while (address != 0);
}

/* Moves references from the queue to the batch. Returns how many, which is 0 only at the end. */
static size_t take_batch(struct database *database, int64_t *batch, size_t capacity) {
    sqlite3_stmt *dequeue = database->dequeue;
    size_t count = 0;
    sqlite3_bind_int64(dequeue, 1, database->dequeued);
    while (count + PIECE_REFERENCES <= capacity && next_row(database, dequeue)) {
        size_t bytes = (size_t)sqlite3_column_bytes(dequeue, 0);
        if (bytes > 0) {
            memcpy(batch + count, sqlite3_column_blob(dequeue, 0), bytes);
        }
        count += bytes / sizeof *batch;
        database->dequeued++;
    }
    sqlite3_reset(dequeue);
    return count;
}

static int compare_addresses(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left;
    int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static void mark(struct database *database, size_t batch_bytes) {
    size_t capacity = batch_bytes / sizeof(int64_t);
    scoped int64_t *batch = allocate_items(capacity, sizeof *batch);
    database->get_piece = prepare(database, "SELECT targets, rest FROM white WHERE address = ?");
    database->remove_piece = prepare(database, "DELETE FROM white WHERE address = ?");
    database->enqueue = prepare(database, "INSERT INTO found VALUES (?)");
    database->dequeue =
        prepare(database, "SELECT targets FROM found WHERE rowid > ? ORDER BY rowid");
    mark_object(database, ROOTS);
    for (size_t count = 0; (count = take_batch(database, batch, capacity)) > 0;) {
        qsort(batch, count, sizeof *batch, compare_addresses);
        for (size_t i = 0; i < count; i++) {
            mark_object(database, batch[i]);
        }
    }
}

/* The first row comes when all is sorted, so a full disk leaves no half of an answer. */
static void print_dead(struct database *database) {
    sqlite3_stmt *dead = prepare(database, sweeping);
    bool has_row = next_row(database, dead);
    begin_stage(database, NULL);
    putchar('[');
    for (const char *comma = ""; has_row; has_row = next_row(database, dead), comma = ", ") {
        printf("%s%" PRIu64, comma, column(dead, 0));
    }
    puts("]");
}

/* The cache takes a share, and so may each of two sorts, or a batch and qsort's copy of it. The
 * fourth share is slack, and the program itself fits in the least memory. */
static size_t share_of(size_t bytes) {
    enum { LEAST_SHARE = 64 << 10, MOST_SHARE = 256 << 20 };
    size_t share = (bytes - LEAST_MEMORY_BYTES) / 4 + LEAST_SHARE;
    return share < MOST_SHARE ? share : MOST_SHARE;
}

int answer_unreachable_within(struct input input, size_t bytes) {
    struct database database = {.started = time(NULL)};
    (void)signal(SIGXFSZ, SIG_IGN); /* so that `ulimit -f` is reported as a full disk is */
    open_database(&database, share_of(bytes));
    begin_stage(&database, "1/4 reading");
    load(&database, input);
    begin_stage(&database, "2/4 indexing");
    index_addresses(&database, input.name);
    begin_stage(&database, "3/4 marking");
    mark(&database, share_of(bytes));
    begin_stage(&database, "4/4 sweeping");
    print_dead(&database);
    for (sqlite3_stmt *statement; (statement = sqlite3_next_stmt(database.connection, NULL));) {
        sqlite3_finalize(statement);
    }
    sqlite3_close(database.connection);
    return LAB_SUCCESS;
}
