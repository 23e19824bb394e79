/* Stands in for a Check suite where Check is not installed, so that the suite shows as skipped. */
#include <stdio.h>

enum { SKIPPED = 77 };

int main(void) {
    puts("configure did not find Check; install it, and run configure again");
    return SKIPPED;
}
