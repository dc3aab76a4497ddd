/* The HTML around the page's data.  */
#pragma once

#include "otfprofile/html/data.h"

/* The whole page.  Fails as data_fit does.  */
GString *document_make(struct page *page, GError **error);
