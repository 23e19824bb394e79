/* What kind of collector a descriptor describes. The heap, the verifier, the recorder and the lab
 * ask here, and never test traits or hooks to guess it. This header is not installed. */
#ifndef USCHEME_PROFILE_H
#define USCHEME_PROFILE_H

#include "collector.h"

struct gc_profile {
    /* A descriptor need not say that its collector moves objects, so one that is not known to may
     * still be seen to. */
    bool moves;
    bool slides; /* survivors keep their order, and leave no gaps */
    bool copies; /* it keeps half of the heap empty, to copy the survivors into */
    bool sweeps; /* it finds holes between the survivors, and counts the cells that it passes */

    bool floats; /* an ordinary collection may keep garbage, which a full one would free */
    bool is_conservative;
    bool counts_references;
    bool has_barrier;     /* which minor collections, steps and counts all need */
    bool has_generations; /* it can say which objects are young */
    bool has_colours;     /* it works in steps, and can say how far it has marked */

    /* Each collection traces exactly the live data, in one pause. */
    bool is_plain;
};

static inline struct gc_profile gc_profile_of(const struct gc_collector *collector) {
    struct gc_profile profile = {
        .slides = (collector->traits & GC_SLIDES) != 0,
        .sweeps = collector->swept != NULL,
        .floats = (collector->traits & GC_FLOATING_GARBAGE) != 0,
        .is_conservative = (collector->traits & GC_CONSERVATIVE) != 0,
        .counts_references = (collector->traits & GC_COUNTS_REFERENCES) != 0,
        .has_barrier = collector->barrier != NULL,
        .has_generations = collector->is_young != NULL,
        .has_colours = collector->colour_of != NULL,
    };
    profile.copies = collector->least_gamma >= 200 && !profile.slides && !profile.sweeps &&
                     !profile.is_conservative && !profile.counts_references;
    profile.moves = profile.copies || profile.slides;
    profile.is_plain = !profile.floats && !profile.is_conservative && !profile.counts_references &&
                       !profile.has_barrier;
    return profile;
}

/* True if a full collection might free what this one kept. */
static inline bool gc_defers_garbage(struct gc_profile profile, enum gc_pause_kind kind,
                                     bool is_full) {
    return kind == GC_MINOR || (profile.floats && !is_full);
}

#endif
