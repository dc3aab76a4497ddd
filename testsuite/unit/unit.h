#pragma once

#include <check.h>

/* Defined by each unit test; the shared main runs it and frees it.
   OTFUTILS_TRACES in the environment names the directory of sample traces. */
Suite *test_suite(void);
