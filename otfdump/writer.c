#include "otfdump/writer.h"

const struct writer *const writers[] = {&text_writer, &jsonl_writer, NULL};
