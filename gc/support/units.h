/* gc.h declares gc_parse_size and gc_parse_gamma. */
#include "../gc.h"
