#include "unit.h"

#include <stdlib.h>

int main(void)
{
    /* Check allows a test 4 s, which a sanitizer on a busy machine can exceed. */
    setenv("CK_DEFAULT_TIMEOUT", "120", 0);

    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
