/* Prints tables on standard output, in the session's format.  */
#pragma once

#include "otfdisplay/session.h"
#include "view/report.h"

/* Whether the format is for people, not for programs.  */
static inline bool output_is_text(const struct session *session)
{
    return session->settings.format == FORMAT_TEXT || session->settings.format == FORMAT_MARKDOWN;
}

/* Fails if the format has no tables.  Views ask before they do any work.  */
bool output_check(const struct session *session, GError **error);

/* As text: the title, the caption and any rows.  */
void output_table(struct session *session, const struct table *table);

/* The same, but as text each row is a list of its columns.  A line break in a text is kept.  */
void output_records(struct session *session, const struct table *table);

/* How many of COUNT rows "limit" allows.  TABLE counts the others as omitted.  */
guint output_limit(const struct session *session, struct table *table, guint count);

/* The same, but without a limit people get only the first USUAL rows.  */
guint output_limit_evidence(const struct session *session, struct table *table, guint count,
                            guint usual);

/* What a view prints that has sentences and several tables.  While it lasts, nothing is translated
   if the format is data.  */
struct output {
    struct session *session;
    struct report *report; /* the view adds sections */
    locale_t language;
};

/* Declares one that ends with the block.  */
#define OUTPUT(name, session)                                                                      \
    __attribute__((cleanup(output_end))) struct output name = output_begin(session)

struct output output_begin(struct session *session);
void output_end(struct output *output);

/* Adds a paragraph that qualifies the figures, after the others of its kind.  */
void output_caveat(struct section *section, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints each section's title, paragraphs and tables; a table's own title may be empty.  JSON has
   the paragraphs as the "notes" of the first table.  CSV has no place for them, so the
   "summary_paragraphs" go to standard error.  */
void output_print(const struct output *output);
