/* (record r [f ...]), which defines make-r, r? and each r-f: all of them, or none. */
#ifndef TOPLEVEL_RECORD_FORM_H
#define TOPLEVEL_RECORD_FORM_H

#include "toplevel/session.h"

void run_record(struct session *session, struct form *form);

#endif
