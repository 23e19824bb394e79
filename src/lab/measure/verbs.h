/* The verbs that run Scheme programs to measure and watch collectors. */
#ifndef USCHEME_MEASURE_VERBS_H
#define USCHEME_MEASURE_VERBS_H

#include "lab/lab.h"

lab_verb lab_compare, lab_minheap, lab_view;

#endif
