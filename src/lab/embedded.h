/* Files that the build embeds in the lab, so that it needs none at run time. Each is named for
 * itself. */
#ifndef USCHEME_LAB_EMBEDDED_H
#define USCHEME_LAB_EMBEDDED_H

extern const char source_starter_c[], source_template_mk[], source_template_md[];
extern const char source_copy_c[], source_ms_c[], source_compact_c[], source_generational_c[],
    source_incremental_c[], source_conservative_c[];
extern const char source_lists_scm[], source_closures_scm[], source_stack_scm[], source_sort_scm[];

#endif
