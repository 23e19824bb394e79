/* uscheme-lab heap unreachable --memory: mark and sweep in a temporary database.
 *
 * Reading a table in address order is many times faster than seeking in it. So marking is breadth
 * first, and each round sorts the references that the one before it found.
 *
 * SQLite unlinks each of its files as it opens it, so none is left however the run ends. */
#include "lab/common/lab.h"
#include "lab/heap/lines.h"
#include "lab/heap/questions.h"

#include <inttypes.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char schema[] = "PRAGMA journal_mode = OFF;"
                             "BEGIN;"
                             "CREATE TABLE object (line INTEGER PRIMARY KEY, address);"
                             "CREATE TABLE edge (source, target);"
                             "CREATE TABLE found (address);" /* a queue, in the order of rowid */
                             "CREATE TABLE marked (address INTEGER PRIMARY KEY);";

/* Sorting once is much faster than keeping an index while the rows arrive. */
static const char indexing[] = "CREATE INDEX by_address ON object (address, line);"
                               "CREATE INDEX by_source ON edge (source, target);";

static const char first_repeat[] = "SELECT address, max(line), min(line) FROM object "
                                   "GROUP BY address HAVING count(*) > 1 ORDER BY 2 LIMIT 1";

/* Both tables are read in address order, and only then are the dead sorted by line. */
static const char sweeping[] = "SELECT address FROM object INDEXED BY by_address "
                               "WHERE address NOT IN marked ORDER BY line";

/* The roots are kept as the references of an object that no input can have. */
enum { ROOTS = -1 };

struct database {
    sqlite3 *connection;
    sqlite3_stmt *add_object, *add_edge;
    int64_t source; /* of the references that are being read */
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

static int checked(struct database *database, int result) {
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) {
        return result;
    }
    begin_stage(database, NULL);
    if (result == SQLITE_NOMEM) {
        lab_fail("out of memory: the system allows less than --memory; lower it");
    }
    lab_fail("cannot write the temporary database: %s; set TMPDIR to a folder with more room",
             sqlite3_errstr(result));
}

static void execute(struct database *database, const char *sql) {
    checked(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(struct database *database, const char *sql) {
    sqlite3_stmt *statement = NULL;
    checked(database, sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL));
    return statement;
}

static bool next_row(struct database *database, sqlite3_stmt *statement) {
    return checked(database, sqlite3_step(statement)) == SQLITE_ROW;
}

static uint64_t column(sqlite3_stmt *statement, int index) {
    return (uint64_t)sqlite3_column_int64(statement, index);
}

static void insert(struct database *database, sqlite3_stmt *statement, int64_t a, int64_t b) {
    sqlite3_bind_int64(statement, 1, a);
    sqlite3_bind_int64(statement, 2, b);
    next_row(database, statement);
    sqlite3_reset(statement);
}

/* The stages */

/* The cache's size also bounds a sort, and two sorts can hold memory at once. */
static void open_database(struct database *database, size_t bytes) {
    enum { STEPS_BETWEEN_LOOKS = 100000, MOST_KIB = 1 << 20 };
    size_t kib = (bytes - LEAST_MEMORY_BYTES) / 4 / 1024 + 64;
    char *limit =
        lab_format("PRAGMA temp_store = FILE; PRAGMA mmap_size = 0; PRAGMA cache_size = -%zu",
                   kib < MOST_KIB ? kib : MOST_KIB);
    sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
    checked(database, sqlite3_open("", &database->connection));
    sqlite3_progress_handler(database->connection, STEPS_BETWEEN_LOOKS, show_progress, database);
    execute(database, limit);
    execute(database, schema);
    free(limit);
}

static void add_object(void *context, uint64_t address, uint64_t line) {
    struct database *database = context;
    database->source = (int64_t)address;
    database->objects++;
    insert(database, database->add_object, (int64_t)line, database->source);
}

static void add_reference(void *context, uint64_t address) {
    struct database *database = context;
    insert(database, database->add_edge, database->source, (int64_t)address);
}

static void load(struct database *database, struct input input) {
    database->add_object = prepare(database, "INSERT INTO object VALUES (?, ?)");
    database->add_edge = prepare(database, "INSERT INTO edge VALUES (?, ?)");
    lines_read(input, &(struct line_sink){database, add_object, add_reference});
    sqlite3_finalize(database->add_object);
    sqlite3_finalize(database->add_edge);
}

static void refuse_repeats(struct database *database, const char *name) {
    sqlite3_stmt *repeat = prepare(database, first_repeat);
    if (next_row(database, repeat)) {
        lines_fail_repeat(name, column(repeat, 0), column(repeat, 1), column(repeat, 2));
    }
    sqlite3_finalize(repeat);
}

/* Runs a statement that has one parameter, and returns the number of rows that it added. */
static int64_t add_rows(struct database *database, sqlite3_stmt *statement, int64_t address) {
    sqlite3_bind_int64(statement, 1, address);
    next_row(database, statement);
    sqlite3_reset(statement);
    return sqlite3_changes(database->connection);
}

static void mark(struct database *database) {
    sqlite3_stmt *set_mark = prepare(database, "INSERT OR IGNORE INTO marked VALUES (?)");
    sqlite3_stmt *scan =
        prepare(database, "INSERT OR FAIL INTO found SELECT target FROM edge WHERE source = ?");
    sqlite3_stmt *round = prepare(database, "SELECT address FROM found WHERE rowid > ? ORDER BY 1");
    int64_t found = add_rows(database, scan, ROOTS);
    for (int64_t done = 0; done < found; sqlite3_reset(round)) {
        sqlite3_bind_int64(round, 1, done);
        done = found;
        while (next_row(database, round)) {
            int64_t address = sqlite3_column_int64(round, 0);
            if (add_rows(database, set_mark, address) > 0) {
                found += add_rows(database, scan, address);
            }
        }
    }
    sqlite3_finalize(round);
    sqlite3_finalize(scan);
    sqlite3_finalize(set_mark);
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
    sqlite3_finalize(dead);
}

int answer_unreachable_within(struct input input, size_t bytes) {
    struct database database = {.source = ROOTS, .started = time(NULL)};
    (void)signal(SIGXFSZ, SIG_IGN); /* so that `ulimit -f` is reported as a full disk is */
    open_database(&database, bytes);
    begin_stage(&database, "1/4 reading");
    load(&database, input);
    begin_stage(&database, "2/4 indexing");
    execute(&database, indexing);
    refuse_repeats(&database, input.name);
    begin_stage(&database, "3/4 marking");
    mark(&database);
    begin_stage(&database, "4/4 sweeping");
    print_dead(&database);
    sqlite3_close(database.connection);
    return LAB_SUCCESS;
}
