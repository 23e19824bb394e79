/* What a collector's results are worth. The worst of them sets a range, and the rest a place in it.
 *
 *     FLAWED    100, less the points of each part that has a flaw
 *     BROKEN    20, and up to 54 more for the share of the vital trials that it passes
 *     FORFEIT   0
 *
 * One slip can fail every trial, just as a first step can, and no test tells the two apart. Hence
 * the 20. Measurements of a broken collector show only the same mistake, so they earn nothing. */
#include "lab/grade/course.h"

#include <assert.h>

enum { ATTEMPT_POINTS = 20, TRIAL_POINTS = 54 };

enum group { VITAL = 1, MEASURED = 2 };

static unsigned weight_in(const struct part *part, unsigned groups) {
    return (groups & (part->is_vital ? VITAL : MEASURED)) != 0 ? part->weight : 0;
}

/* Rounding the running total keeps the points whole, and their sum exact. */
static void share(const struct course *course, struct result *results, unsigned groups,
                  unsigned points) {
    unsigned total = 0;
    for (size_t i = 0; i < course->parts.count; i++) {
        total += weight_in(&course->parts.items[i], groups);
    }
    for (unsigned i = 0, weight = 0, given = 0; total > 0 && i < course->parts.count; i++) {
        weight += weight_in(&course->parts.items[i], groups);
        unsigned so_far = (weight * points + total / 2) / total;
        results[i].possible += so_far - given;
        given = so_far;
    }
}

void share_full_score(const struct course *course, struct result *results) {
    share(course, results, VITAL | MEASURED, FULL_SCORE);
}

size_t first_to_show(const struct entry *entry, size_t part) {
    const struct result *result = &entry->results[part];
    for (size_t i = 0; has_failed(result) && i < part; i++) {
        const struct result *earlier = &entry->results[i];
        if (has_failed(earlier) &&
            (result->mistake[0] != '\0' ? strcmp(earlier->mistake, result->mistake)
                                        : strcmp(earlier->summary, result->summary)) == 0) {
            return i;
        }
    }
    return part;
}

/* A flaw costs the points of its payer; or, if it did not show there, of the first part where it
 * did. */
static bool pays(const struct entry *entry, size_t part) {
    size_t payer = entry->results[part].payer;
    if (has_failed(&entry->results[payer])) {
        return part == payer;
    }
    for (size_t i = 0; i < part; i++) {
        if (has_failed(&entry->results[i]) && entry->results[i].payer == payer) {
            return false;
        }
    }
    return true;
}

static unsigned points_earned(const struct course *course, const struct entry *entry, size_t part) {
    const struct result *result = &entry->results[part];
    if (entry->standing > BROKEN || result->standing == NOT_RUN ||
        (entry->standing == BROKEN && !course->parts.items[part].is_vital)) {
        return 0;
    }
    if (result->standing == PASSED) {
        return result->possible;
    }
    if (entry->standing == BROKEN) {
        return result->total > 0 ? (unsigned)(result->possible * result->passed / result->total)
                                 : 0;
    }
    return pays(entry, part) ? 0 : result->possible;
}

void score_entry(const struct course *course, struct entry *entry) {
    struct result *results = entry->results;
    for (size_t i = 0; i < course->parts.count; i++) {
        entry->standing =
            results[i].standing > entry->standing ? results[i].standing : entry->standing;
    }
    if (entry->standing == BROKEN) {
        results[BUILD_PART].possible = ATTEMPT_POINTS;
        share(course, results, VITAL, TRIAL_POINTS);
        share(course, results, MEASURED, FULL_SCORE - ATTEMPT_POINTS - TRIAL_POINTS);
    } else {
        share_full_score(course, results);
    }
    for (size_t i = 0; i < course->parts.count; i++) {
        results[i].earned = points_earned(course, entry, i);
        entry->score += (int)results[i].earned;
    }
    if (entry->standing == UNGRADED) {
        entry->score = NO_SCORE;
    } else if (entry->standing != PASSED && entry->score == FULL_SCORE) {
        entry->score--; /* the flaw is in a part that has no weight */
    }
}

int mean_score(const struct course *course, size_t submission) {
    int count = (int)course->homeworks.count;
    assert(count > 0);
    int sum = 0;
    for (int i = 0; i < count; i++) {
        int score = entries_of(course, submission)[i].score;
        sum += score != NO_SCORE ? score : 0;
    }
    return (100 * sum + count / 2) / count;
}
