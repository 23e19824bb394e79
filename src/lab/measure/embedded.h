/* The files in viewer/ and report/, which the build turns into strings. */
#ifndef USCHEME_MEASURE_EMBEDDED_H
#define USCHEME_MEASURE_EMBEDDED_H

extern const char viewer_page_html[], viewer_style_css[];
extern const char viewer_recording_js[], viewer_layout_js[], viewer_paint_js[], viewer_pane_js[],
    viewer_controls_js[];

extern const char report_index_html[], report_common_gp[];
extern const char report_work_gp[], report_touched_gp[], report_time_gp[], report_pauses_gp[],
    report_heap_gp[];

#endif
