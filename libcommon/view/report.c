#include "view/report.h"

#include <math.h>

static void free_table(void *table)
{
    table_free(table);
}

static void free_section(void *data)
{
    struct section *section = data;
    g_ptr_array_unref(section->paragraphs);
    g_ptr_array_unref(section->tables);
    g_free(section);
}

static const char *keep(struct report *report, const char *text)
{
    return text ? g_string_chunk_insert(report->strings, text) : NULL;
}

struct report *report_new(const char *title, const char *subject)
{
    struct report *report = g_new0(struct report, 1);
    report->strings = g_string_chunk_new(1024);
    report->title = keep(report, title);
    report->subject = keep(report, subject);
    report->facts = g_array_new(FALSE, FALSE, sizeof(struct fact));
    report->findings = g_array_new(FALSE, FALSE, sizeof(struct finding));
    report->health = g_ptr_array_new_with_free_func(g_free);
    report->sections = g_ptr_array_new_with_free_func(free_section);
    return report;
}

void report_free(struct report *report)
{
    if (!report)
        return;
    g_array_unref(report->facts);
    g_array_unref(report->findings);
    g_ptr_array_unref(report->health);
    g_ptr_array_unref(report->sections);
    g_string_chunk_free(report->strings);
    g_free(report);
}

void report_fact(struct report *report, const char *key, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    struct fact fact = {keep(report, key), keep(report, label), keep(report, value)};
    g_array_append_val(report->facts, fact);
}

void report_verdict(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *verdict = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    report->verdict = keep(report, verdict);
}

static struct finding *add_finding(struct report *report, struct finding finding)
{
    finding.worst = (struct moment){.process = NO_INDEX, .function = NO_INDEX};
    guint rank = report->findings->len;
    while (rank > 0 &&
           finding.seconds > g_array_index(report->findings, struct finding, rank - 1).seconds)
        rank--;
    g_array_insert_val(report->findings, rank, finding);
    return &g_array_index(report->findings, struct finding, rank);
}

struct finding *report_finding(struct report *report, double seconds, const char *section,
                               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return add_finding(report, (struct finding){.sentence = keep(report, sentence),
                                                .seconds = seconds,
                                                .section = keep(report, section)});
}

struct finding *finding_names(struct finding *finding, uint32_t function)
{
    if (function != NO_INDEX && finding->function_count < FINDING_FUNCTIONS)
        finding->functions[finding->function_count++] = function;
    return finding;
}

bool report_names_function(const struct report *report, uint32_t function)
{
    for (guint i = 0; i < report->findings->len; i++) {
        const struct finding *finding = &g_array_index(report->findings, struct finding, i);
        for (unsigned named = 0; named < finding->function_count; named++)
            if (finding->functions[named] == function)
                return true;
    }
    return false;
}

void report_health(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(report->health, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

struct section *report_section(struct report *report, const char *key, const char *title)
{
    struct section *section = g_new0(struct section, 1);
    section->key = keep(report, key);
    section->title = keep(report, title);
    section->paragraphs = g_ptr_array_new_with_free_func(g_free);
    section->tables = g_ptr_array_new_with_free_func(free_table);
    g_ptr_array_add(report->sections, section);
    return section;
}

struct section *report_section_before(struct report *report, const char *next, const char *key,
                                      const char *title)
{
    guint place = 0;
    bool found = g_ptr_array_find(report->sections, report_find_section(report, next), &place);
    struct section *section = report_section(report, key, title);
    if (found)
        g_ptr_array_insert(report->sections, (gint)place,
                           g_ptr_array_steal_index(report->sections, report->sections->len - 1));
    return section;
}

struct section *report_find_section(const struct report *report, const char *key)
{
    for (guint i = 0; i < report->sections->len; i++) {
        struct section *section = report->sections->pdata[i];
        if (g_strcmp0(section->key, key) == 0)
            return section;
    }
    return NULL;
}

const struct table *section_find_table(const struct section *section, const char *key)
{
    for (guint i = 0; i < section->tables->len; i++)
        if (strcmp(((const struct table *)section->tables->pdata[i])->key, key) == 0)
            return section->tables->pdata[i];
    return NULL;
}

void section_paragraph(struct section *section, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(section->paragraphs, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

struct table *section_table(struct section *section, const char *key, const char *title)
{
    struct table *table = table_new(key, title);
    g_ptr_array_add(section->tables, table);
    return table;
}
