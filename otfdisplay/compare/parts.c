#include "otfdisplay/compare/parts.h"

#include "trace/cut/cut.h"
#include "util/error.h"
#include "util/i18n.h"

/* A whole trace has one that keeps everything.  NULL if its note is damaged.  */
static struct cut *cut_of(const struct input *input)
{
    const char *note = input->profile->definitions->cut;
    return note ? cut_parse(note) : cut_new();
}

static bool have_equal_cuts(const struct input *one, const struct input *other)
{
    struct cut *a = cut_of(one), *b = cut_of(other);
    bool equal = a && b &&
                 cut_equal(a, one->profile->definitions->ticks_per_second, b,
                           other->profile->definitions->ticks_per_second);
    cut_free(a);
    cut_free(b);
    return equal;
}

/* Release 0.1.0 saved no argument of --time.  */
static bool are_like_parts(const char *one, const char *other)
{
    const char *bare = "--time";
    if (strcmp(one, bare) == 0 || strcmp(other, bare) == 0)
        return g_str_has_prefix(one, bare) && g_str_has_prefix(other, bare);
    return strcmp(one, other) == 0;
}

static bool check_against(const struct input *input, const struct input *other, GError **error)
{
    if (input->profile->definitions->cut && !have_equal_cuts(input, other))
        return fail(error,
                    _("%s: was cut by otfshrink, and does not keep the same time and calls as %s; "
                      "name the whole traces, or profiles saved from those"),
                    input->name, other->name);
    const char *part = input->profile->part;
    return !part || (other->profile->part && are_like_parts(part, other->profile->part)) ||
           fail(error,
                _("%s: holds only a part of its run (%s), and %s does not hold the same; save "
                  "both with the same options, or name the traces"),
                input->name, part, other->name);
}

bool parts_check_alike(const struct catalog *catalog, GError **error)
{
    for (unsigned i = 0; i < catalog->member_count; i++)
        for (unsigned other = 0; other < catalog->member_count; other++)
            if (other != i &&
                !check_against(catalog->members[i].input, catalog->members[other].input, error))
                return false;
    return true;
}

static bool ends_by_the_clock(const struct input *input)
{
    struct cut *cut = cut_of(input);
    bool ends = cut && cut_window_at(cut, 0)->to != UINT64_MAX;
    cut_free(cut);
    const char *part = input->profile->part;
    return ends || (part && g_str_has_prefix(part, "--time") && !g_str_has_suffix(part, ":"));
}

void parts_note(const struct catalog *catalog, struct section *section)
{
    for (unsigned i = 0; i < catalog->member_count; i++) {
        const struct input *input = catalog->members[i].input;
        if (input->profile->definitions->cut)
            section_paragraph(section,
                              _("%s was cut by otfshrink, so its figures are not those of the "
                                "whole run."),
                              input->label);
        if (input->profile->part)
            section_paragraph(section, _("%s holds only a part of its run (%s)."), input->label,
                              input->profile->part);
    }
    if (ends_by_the_clock(catalog->members->input))
        section_paragraph(section, "%s",
                          _("In a fixed interval, a slower run does less but takes no longer, so "
                            "only the times per call can show it."));
}
