/* Stands in for a Check suite where Check is not installed, so that the suite shows as skipped. */
#include <stdio.h>
#include <stdlib.h>

enum { SKIPPED = 77 };

int main(void) {
    puts("configure did not find Check; install it, and run configure again");
    return getenv("REQUIRE_TOOLS") != NULL ? EXIT_FAILURE : SKIPPED;
}
