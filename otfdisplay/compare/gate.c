/* "fail-if": whether the total or a function has grown too much since the references.  */
#include <math.h>

#include "otfdisplay/compare/condition.h"
#include "otfdisplay/compare/figures.h"
#include "otfdisplay/compare/parts.h"
#include "otfdisplay/compare/references.h"
#include "otfdisplay/views/columns.h"
#include "otfdisplay/views/naming.h"
#include "otfdisplay/views/output.h"
#include "otfdisplay/views/views.h"
#include "util/error.h"
#include "util/i18n.h"

/* The name of the total's row in data, as gprofng has it.  */
#define TOTAL_NAME "<Total>"
/* Time that was not searched for waits gets a note from this share of all.  */
#define NOTABLE_SHARE 0.01

/* The listing's entries are what has grown too much, and an entry's family is its side.  */
struct gate {
    struct condition condition;
    struct listing listing;
    struct tallies *totals; /* by side; see condition_test_total */
    guint grown_functions;
    struct section *section;
};

static struct growth test(const struct gate *gate, unsigned side, uint32_t key)
{
    return key == gate->listing.sides->total
               ? condition_test_total(&gate->condition, &gate->listing, gate->totals, side)
               : condition_test_function(&gate->condition, &gate->listing, side, key);
}

/* An input without the counter would pass any gate.  */
static bool check_measured(const struct gate *gate, GError **error)
{
    const struct listing *listing = &gate->listing;
    const struct metric *metric = &gate->condition.metric;
    bool any_wanted = !condition_tests_functions(&gate->condition);
    for (unsigned side = 0; side < listing->side_count; side++) {
        const struct tallies *tallies = &listing->sides[side];
        g_autofree char *key = metric_key(metric);
        if (isnan(metric_value(metric, UNIT_TICKS, tallies, tallies->total).number))
            return fail(error,
                        _("%s: no function has a value of '%s', so there is nothing to judge"),
                        listing->catalog->members[side].input->name, key);
        any_wanted |= gate->totals[side].of[0].used;
    }
    return any_wanted ||
           fail(error, _("'focus' and 'ignore' leave no function that was called, so there is "
                         "nothing to judge"));
}

/* Fails if under half of the time of SIDE is in functions that OTHER has too.  */
static bool check_overlap(const struct listing *listing, unsigned side, unsigned other,
                          GError **error)
{
    uint128 shared = 0, all = 0;
    for (uint32_t i = 0; i < listing->sides->total; i++) {
        uint128 time = listing->sides[side].of[i].time[EXCLUSIVE].total;
        if (time && !naming_matches(listing->catalog, listing->session->settings.ignore, i)) {
            all += time;
            shared += listing->sides[other].of[i].used ? time : 0;
        }
    }
    return 2 * shared >= all ||
           fail(error,
                _("%s: only %s of its time is in functions that %s has too; they seem to be "
                  "different programs, or traced differently"),
                listing->catalog->members[side].input->name,
                units_percent((double)shared / (double)all).text,
                listing->catalog->members[other].input->name);
}

static void tally_totals(struct gate *gate)
{
    const struct listing *listing = &gate->listing;
    const struct catalog *catalog = listing->catalog;
    g_autofree uint32_t *function_keys = g_new(uint32_t, catalog->definitions->function_count);
    for (uint32_t i = 0; i < catalog->definitions->function_count; i++)
        function_keys[i] = naming_is_wanted(listing->session, i) ? 0 : NO_INDEX;
    g_autofree uint32_t *keys = g_new(uint32_t, catalog->path_count);
    for (uint32_t i = 0; i < catalog->path_count; i++)
        keys[i] = function_keys[catalog->paths[i].function];
    gate->totals = g_new(struct tallies, listing->side_count);
    for (unsigned side = 0; side < listing->side_count; side++) {
        tallies_init(&gate->totals[side], catalog, 1, listing->counters);
        tallies_add(&gate->totals[side], catalog, &catalog->members[side], 1,
                    &(struct grouping){
                        .key_count = 1, .keys = keys, .without_startup = true, .weighted = true});
    }
}

/* NUMBER, which is in ticks if it is a time, for a sentence.  */
static struct quantity show(const struct gate *gate, long double number)
{
    enum kind kind = metric_kind(&gate->condition.metric, UNIT_SECONDS);
    return units_quantity(
        kind, (double)(kind == KIND_SECONDS ? number / gate->totals->ticks_per_second : number));
}

static double relative(const struct growth *growth)
{
    return growth->reference != 0
               ? (double)((growth->now - growth->reference) / fabsl(growth->reference))
               : NAN;
}

/* Such as "from 1.20 s to 1.50 s (+25.0 %)".  */
static const char *describe(struct gate *gate, const struct growth *growth)
{
    struct quantity before = show(gate, growth->reference), now = show(gate, growth->now);
    return isnan(relative(growth))
               ? listing_format(&gate->listing, _("from %s to %s"), before.text, now.text)
               : listing_format(&gate->listing, _("from %s to %s (%s)"), before.text, now.text,
                                figures_growth(relative(growth)).text);
}

/* Returns whether it has grown too much.  */
static bool judge_total(struct gate *gate, unsigned side)
{
    struct growth growth = test(gate, side, gate->listing.sides->total);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    condition_tests_functions(&gate->condition)
                        /* TRANSLATORS: An input, and "from 1.2 s to 1.5 s (+25 %)".  */
                        ? _("%s: the total went %s.")
                        : _("%s: the run time after start-up went %s."),
                    gate->listing.catalog->members[side].input->label, describe(gate, &growth));
    if (gate->listing.session->settings.references > 1)
        g_string_append_printf(g_string_append_c(text, ' '), _("The references spread over %s."),
                               show(gate, growth.spread).text);
    if (growth.verdict == GROWTH_EXCUSED)
        g_string_append(g_string_append_c(text, ' '), _("That was excused as noise."));
    section_paragraph(gate->section, "%s", text->str);
    return growth.verdict == GROWTH_TOO_MUCH;
}

static void judge_functions(struct gate *gate, unsigned side)
{
    struct listing *listing = &gate->listing;
    struct growth largest = {.cost = -INFINITY};
    uint32_t excused = NO_INDEX;
    for (uint32_t key = 0; key < listing->sides->total; key++) {
        struct growth growth = test(gate, side, key);
        if (growth.verdict == GROWTH_WITHIN || !naming_is_wanted(listing->session, key))
            continue;
        if (growth.verdict == GROWTH_TOO_MUCH) {
            listing_add(listing, key, naming_function(listing->session, key, listing->strings))
                ->family = side;
            gate->grown_functions++;
        } else if (growth.cost > largest.cost) {
            largest = growth;
            excused = key;
        }
    }
    if (excused != NO_INDEX)
        section_paragraph(gate->section,
                          /* TRANSLATORS: An input, a function, and "from 1 s to 2 s (+100 %)".  */
                          _("%s: the largest growth that was excused as noise is that of %s, %s."),
                          listing->catalog->members[side].input->label,
                          naming_function(listing->session, excused, listing->strings),
                          describe(gate, &largest));
}

#define FEWER_WAITS                                                                                \
    _("%s: otfutils 0.1.0 saved it, and knew fewer kinds of waits, such as none of threads; save " \
      "it again.")

/* Waits that only SIDE counts make it look worse, so they put only a failure in doubt.  Those that
   only the references count put only a pass in doubt.  */
static bool check_waits(const struct gate *gate, unsigned side, bool grown, GError **error)
{
    const struct member *members = gate->listing.catalog->members;
    for (unsigned i = 0; i < gate->listing.session->settings.references; i++) {
        const struct input *input = members[grown ? i : side].input;
        if (input_lacks_waits_of(input, members[grown ? side : i].input))
            return fail(error, FEWER_WAITS, input->name);
    }
    return true;
}

/* A verdict on waits covers only the calls that were searched for them.  */
static void note_unknown_waits(struct gate *gate, const struct member *member)
{
    const struct profile *profile = member->profile;
    uint128 ticks = 0;
    for (uint32_t process = 0; process < profile->unsearched.process_count; process++)
        FOR_EACH_ROW (struct unsearched_row, row, &profile->unsearched, process)
            ticks += (uint128)row->ticks * member->weights[process];
    double seconds = definitions_seconds(profile->definitions, ticks);
    if (seconds > NOTABLE_SHARE * definitions_seconds(gate->listing.catalog->definitions,
                                                      gate->listing.sides->rank_time))
        section_paragraph(gate->section,
                          _("%s: calls of %s in all could not be searched for waits; 'waits' lists "
                            "them."),
                          member->input->label, units_seconds(seconds).text);
    if (input_is_of_first_release(member->input))
        section_paragraph(gate->section, FEWER_WAITS, member->input->label);
}

/* The verdict may be read without the diagnostics, as in a comment on a pull request.  */
static void note_damage(const struct gate *gate)
{
    for (unsigned side = 0; side < gate->listing.side_count; side++) {
        const struct member *member = &gate->listing.catalog->members[side];
        if (diagnostics_worst(member->profile->diagnostics) == SEVERITY_DAMAGE)
            section_paragraph(gate->section, _("%s is damaged, so its figures may be too low."),
                              member->input->label);
    }
}

static bool judge(struct gate *gate, unsigned side, GError **error)
{
    struct listing *listing = &gate->listing;
    guint before = listing->entries->len;
    bool total_grown = condition_tests_total(&gate->condition) && judge_total(gate, side);
    if (condition_tests_functions(&gate->condition))
        judge_functions(gate, side);
    /* Functions that have grown say more than their sum does.  */
    if (total_grown && listing->entries->len == before)
        listing_add(listing, listing->sides->total,
                    output_is_text(listing->session) ? _("(total)") : TOTAL_NAME)
            ->family = side;
    if (gate->condition.metric.measure == MEASURE_WAIT &&
        !check_waits(gate, side, listing->entries->len > before, error))
        return false;
    /* A new function that takes most of the time is a regression, not another program.  */
    return check_overlap(listing, 0, side, error) &&
           (listing->entries->len > before || check_overlap(listing, side, 0, error));
}

static const char *state_verdict(struct gate *gate, const char *condition)
{
    struct listing *listing = &gate->listing;
    const char *reference = references_label(listing);
    guint count = gate->grown_functions;
    bool failed = listing->entries->len;
    if (count)
        return listing_format(listing,
                              /* TRANSLATORS: As in "FAILED e.time>20%: ... since a.otf."  */
                              P_("FAILED %s: %u function has grown too much since %s.",
                                 "FAILED %s: %u functions have grown too much since %s.", count),
                              condition, count, reference);
    if (!condition_tests_functions(&gate->condition))
        return listing_format(listing,
                              failed
                                  ? _("FAILED %s: the run time has grown too much since %s.")
                                  : _("Passed %s: the run time has not grown too much since %s."),
                              condition, reference);
    return listing_format(listing,
                          failed ? _("FAILED %s: the total has grown too much since %s.")
                                 : _("Passed %s: no function has grown too much since %s."),
                          condition, reference);
}

/* NUMBER is in ticks if it is a time.  The unit percent is of SIDE's own interval.  */
static void put_number(const struct gate *gate, struct table *table, unsigned side,
                       long double number)
{
    columns_put_value(table,
                      metric_in_unit(&gate->condition.metric, gate->listing.session->settings.unit,
                                     &gate->totals[side], number));
}

static void add_row(const struct gate *gate, struct table *table, const struct entry *entry)
{
    const struct listing *listing = &gate->listing;
    struct growth growth = test(gate, entry->family, entry->key);
    bool is_new = true;
    for (unsigned side = 0; side < listing->session->settings.references; side++)
        is_new &= !listing->sides[side].of[entry->key].used;
    table_row(table);
    put_number(gate, table, 0, is_new ? NAN : growth.reference);
    put_number(gate, table, entry->family, growth.now);
    table_number(table, relative(&growth));
    table_text(table, entry->name);
    table_text(table, listing->catalog->members[entry->family].input->label);
    table_text(table, is_new ? _("new") : _("grown"));
}

static void add_table(struct gate *gate)
{
    struct listing *listing = &gate->listing;
    const struct session *session = listing->session;
    enum kind kind = metric_kind(&gate->condition.metric, session->settings.unit);
    g_autofree char *key = metric_key(&gate->condition.metric);
    const char *condition =
        listing_format(listing, "%s>%s%%", key, number_real(gate->condition.percent).text);
    gate->section->title = state_verdict(gate, condition);
    struct table *table = section_table(gate->section, "fail-if", "");
    table_column(table, "reference", _("Reference"), kind);
    table_column(table, "value", _("Now"), kind);
    table_column(table, "growth", _("Growth"), KIND_PERCENT)->is_change = true;
    table_column(table, "name", _("Name"), KIND_NAME);
    table_column(table, "input", _("Input"), KIND_NAME);
    table_column(table, "status", _("Status"), KIND_TEXT);
    if (!output_is_text(session))
        table_column(table, "condition", "", KIND_NAME);
    listing_sort(listing);
    for (guint i = 0; i < listing->entries->len; i++) {
        add_row(gate, table, listing_entry(listing, i));
        if (!output_is_text(session))
            table_text(table, condition);
    }
}

static bool prepare(struct gate *gate, struct session *session, GError **error)
{
    struct listing *listing = &gate->listing;
    g_autoptr(GArray) metrics = g_array_new(FALSE, FALSE, sizeof(struct metric));
    g_array_append_val(metrics, gate->condition.metric);
    /* Without paths, start-up cannot be taken out of its callers.  */
    if (!listing_start(listing, session, metrics, error) ||
        (gate->condition.metric.flavour == INCLUSIVE && !listing_check_paths(listing, error)) ||
        !references_check_coverage(session, error))
        return false;
    listing->comparison = COMPARE_DELTA;
    listing->order = (struct order){.metric = gate->condition.metric};
    listing_tally_functions(listing, true);
    tally_totals(gate);
    bool sound = check_measured(gate, error);
    for (unsigned side = 1; sound && side < session->settings.references; side++)
        sound = check_overlap(listing, 0, side, error) && check_overlap(listing, side, 0, error);
    return sound;
}

static void clear_gate(struct gate *gate)
{
    for (unsigned side = 0; gate->totals && side < gate->listing.side_count; side++)
        tallies_clear(&gate->totals[side]);
    g_free(gate->totals);
    listing_clear(&gate->listing);
}

bool view_fail_if(struct session *session, char **arguments, GError **error)
{
    __attribute__((cleanup(clear_gate))) struct gate gate = {0};
    if (!output_check(session, error) ||
        !condition_parse(session, arguments[0], &gate.condition, error) ||
        !references_check_count(session, "fail-if", error) || !prepare(&gate, session, error))
        return false;
    OUTPUT(output, session);
    gate.section = report_section(output.report, "fail-if", "");
    note_damage(&gate);
    parts_note(gate.listing.catalog, gate.section);
    if (gate.condition.metric.measure == MEASURE_WAIT)
        for (unsigned side = 0; side < gate.listing.side_count; side++)
            note_unknown_waits(&gate, &gate.listing.catalog->members[side]);
    gate.section->summary_paragraphs = gate.section->paragraphs->len;
    for (unsigned side = session->settings.references; side < gate.listing.side_count; side++)
        if (!judge(&gate, side, error))
            return false;
    add_table(&gate);
    output_print(&output);
    session->regressed |= gate.listing.entries->len > 0;
    return true;
}
