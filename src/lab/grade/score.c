/* What a collector's results are worth. The worst of them sets a range, and the rest a place in it.
 *
 *     FLAWED    100, less the points of each part that has a flaw
 *     BROKEN    20, and up to 54 more for the share of the vital trials that it passes
 *     FORFEIT   0
 *
 * One slip can fail every trial, just as a first step can, and no test tells the two apart. Hence
 * the 20. Measurements of a broken collector show only the same mistake, so they earn nothing. */
#include "lab/grade/course.h"

enum { ATTEMPT_POINTS = 20, TRIAL_POINTS = 54, MEASURED_POINTS = 26 };

/* A part's share of the points: among all the parts, or else among those that are vital or not, as
 * it is. Rounding the running total keeps the shares whole, and their sum exact. */
static unsigned share(const struct course *course, size_t part, unsigned points,
                      bool is_among_all) {
    const struct part *parts = course->parts.items;
    unsigned before = 0;
    unsigned total = 0;
    for (size_t i = 0; i < course->parts.count; i++) {
        before = i == part ? total : before;
        total += is_among_all || parts[i].is_vital == parts[part].is_vital ? parts[i].weight : 0;
    }
    if (total == 0) {
        return 0;
    }
    return ((before + parts[part].weight) * points + total / 2) / total -
           (before * points + total / 2) / total;
}

unsigned points_possible(const struct course *course, size_t part, enum standing standing) {
    if (standing != BROKEN) {
        return share(course, part, FULL_SCORE, true);
    }
    unsigned points = course->parts.items[part].is_vital ? TRIAL_POINTS : MEASURED_POINTS;
    return part == BUILD_PART ? ATTEMPT_POINTS : share(course, part, points, false);
}

/* In a large heap, a hint may gain a further sentence. */
static bool repeats(const struct result *result, const struct result *earlier) {
    size_t length = strlen(earlier->mistake);
    if (result->mistake[0] == '\0') {
        return strcmp(earlier->summary, result->summary) == 0;
    }
    return length > 0 && strncmp(earlier->mistake, result->mistake, length) == 0;
}

size_t first_to_show(const struct entry *entry, size_t part) {
    for (size_t i = 0; has_failed(&entry->results[part]) && i < part; i++) {
        if (has_failed(&entry->results[i]) && repeats(&entry->results[part], &entry->results[i])) {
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

static char *finding_in(const struct course *course, const struct entry *entry, size_t part) {
    const char *summary = entry->results[part].summary;
    if (entry->standing == UNGRADED) {
        return lab_format("not graded: %s", summary);
    }
    if (part == BUILD_PART) {
        return lab_format("%s", summary);
    }
    const char *heading = entry->standing == FORFEIT ? "no credit" : course->parts.items[part].name;
    return lab_format("%s: %s", heading, summary);
}

void score_entry(const struct course *course, struct entry *entry) {
    struct result *results = entry->results;
    size_t worst = BUILD_PART;
    for (size_t i = 0; i < course->parts.count; i++) {
        worst = results[i].standing > results[worst].standing ? i : worst;
    }
    entry->standing = results[worst].standing;
    size_t payer = results[worst].payer;
    entry->finding =
        finding_in(course, entry, results[payer].standing == entry->standing ? payer : worst);
    for (size_t i = 0; i < course->parts.count; i++) {
        results[i].possible = points_possible(course, i, entry->standing);
        results[i].earned = points_earned(course, entry, i);
        entry->score += (int)results[i].earned;
    }
    if (entry->standing != PASSED && entry->score == FULL_SCORE) {
        entry->score--; /* the flaw is in a part that has no weight */
    }
    entry->mark = entry->standing != UNGRADED ? lab_format("%d", entry->score) : "";
}

double mean_score(const struct course *course, size_t submission) {
    double sum = 0;
    for (size_t i = 0; i < course->homeworks.count; i++) {
        sum += entries_of(course, submission)[i].score;
    }
    return round(100 * sum / (double)course->homeworks.count) / 100;
}
