#include "otfprofile/irregular/survey.h"

#include "otfprofile/irregular/jitter.h"
#include "otfprofile/irregular/verdict.h"
#include "util/idmap.h"

static void free_irregularity(struct irregularity *irregularity)
{
    g_array_unref(irregularity->kinds);
    g_array_unref(irregularity->calls);
    g_free(irregularity);
}

static void free_subject(void *data)
{
    struct subject *subject = data;
    distribution_clear(&subject->durations);
    g_clear_pointer(&subject->irregularity, free_irregularity);
    g_free(subject);
}

struct builder {
    struct survey *survey;
    const struct collection *timing;
    struct idmap known;   /* the index of each subject */
    uint64_t *long_ticks; /* by function, for the process at hand */
};

static uint32_t find_subject(struct builder *builder, const struct call_row *row, uint32_t flags)
{
    bool by_path = ((const struct timing_settings *)builder->timing->settings)->by_path;
    uint64_t key = idmap_pair(flags & CALLS_WAIT, by_path ? row->path : row->function);
    uint32_t index = idmap_get(&builder->known, key);
    if (index != NO_INDEX)
        return index;
    GPtrArray *subjects = builder->survey->subjects;
    struct subject *subject = g_new(struct subject, 1);
    *subject = (struct subject){.function = row->function, .path = by_path ? row->path : NO_INDEX};
    idmap_set(&builder->known, key, subjects->len);
    g_ptr_array_add(subjects, subject);
    return subjects->len - 1;
}

static void add_kind(struct subject *subject, const struct kind_row *kind)
{
    subject->flags |= kind->flags;
    subject->processes++;
    subject->spread += kind->spread * (double)kind->calls;
    if (!kind->irregular)
        return;
    if (!subject->irregularity) {
        subject->irregularity = g_new(struct irregularity, 1);
        *subject->irregularity =
            (struct irregularity){.kinds = g_array_new(FALSE, FALSE, sizeof *kind),
                                  .calls = g_array_new(FALSE, FALSE, sizeof(struct call))};
    }
    struct irregularity *irregularity = subject->irregularity;
    irregularity->count += kind->irregular;
    irregularity->lost += kind->lost;
    irregularity->most_lost = MAX(irregularity->most_lost, kind->lost);
    g_array_append_vals(irregularity->kinds, kind, 1);
}

static void add_long_calls(struct builder *builder, uint32_t process, uint64_t run_ticks)
{
    const struct process_table *kinds = &builder->timing->tables[TABLE_KINDS];
    const struct call_row *rows = builder->survey->profile->calls.of[process].data;
    FOR_EACH_ROW (struct kind_row, kind, kinds, process)
        builder->long_ticks[rows[kind->row].function] += kind->long_ticks;
    FOR_EACH_ROW (struct kind_row, kind, kinds, process) {
        uint32_t function = rows[kind->row].function;
        double *share = &builder->survey->long_shares[function];
        *share = MAX(*share, (double)builder->long_ticks[function] / (double)MAX(run_ticks, 1));
        builder->long_ticks[function] = 0;
    }
}

static void add_process(struct builder *builder, uint32_t process)
{
    struct survey *survey = builder->survey;
    const struct process_table *tables = builder->timing->tables;
    const struct call_row *rows = survey->profile->calls.of[process].data;
    const uint8_t *packed = tables[TABLE_DISTRIBUTIONS].of[process].data;
    g_autofree uint32_t *subjects = g_new0(uint32_t, tables[TABLE_KINDS].of[process].count);
    uint32_t *next = subjects;
    FOR_EACH_ROW (struct kind_row, kind, &tables[TABLE_KINDS], process) {
        *next = find_subject(builder, &rows[kind->row], kind->flags);
        struct subject *subject = survey->subjects->pdata[*next++];
        packed = distribution_merge(&subject->durations, packed);
        add_kind(subject, kind);
    }
    FOR_EACH_ROW (struct call, local, &tables[TABLE_IRREGULAR], process) {
        struct call call = *local;
        call.row = rows[local->row].path;
        call.kind = subjects[local->kind];
        g_array_append_val(survey_subject_of(survey, &call)->irregularity->calls, call);
    }
    const struct lifetime *life = profile_lifetime(survey->profile, process);
    add_long_calls(builder, process, life->work_end - life->work_begin);
    survey->processes++;
    survey->run_ticks = MAX(survey->run_ticks, life->work_end - life->work_begin);
}

static void complete_subject(struct subject *subject, GArray *tallies)
{
    struct distribution *durations = &subject->durations;
    distribution_list(durations, tallies);
    subject->statistics = (struct statistics){
        durations->minimum,
        distribution_percentile(durations, tallies, 25),
        distribution_percentile(durations, tallies, 50),
        distribution_percentile(durations, tallies, 75),
        distribution_percentile(durations, tallies, 95),
        distribution_percentile(durations, tallies, 99),
        durations->maximum,
        (double)durations->sum / (double)durations->count,
    };
    subject->spread /= (double)durations->count;
    /* One call on each process would seem perfectly regular.  */
    if (durations->count / subject->processes < VERDICT_FEWEST_CALLS)
        subject->spread = verdict_on(durations, tallies, 0).spread;
}

static void weigh_irregularity(struct survey *survey, struct subject *subject)
{
    struct irregularity *irregularity = subject->irregularity;
    g_array_sort(irregularity->calls, calls_compare_times);
    irregularity->period = pattern_common_period(irregularity->kinds);
    irregularity->strikes = pattern_strikes(irregularity->calls, subject->processes);
    if (jitter_explains(survey, subject)) {
        g_clear_pointer(&subject->irregularity, free_irregularity);
        return;
    }
    g_ptr_array_add(survey->irregular, subject);
    g_array_append_vals(survey->worst, irregularity->calls->data, irregularity->calls->len);
    survey->irregular_calls += irregularity->count;
}

static int compare_subjects(const void *left, const void *right)
{
    const struct subject *a = *(void *const *)left, *b = *(void *const *)right;
    if ((a->flags ^ b->flags) & CALLS_WAIT)
        return a->flags & CALLS_WAIT ? 1 : -1;
    if (a->irregularity->lost != b->irregularity->lost)
        return COMPARE(b->irregularity->lost, a->irregularity->lost);
    return COMPARE(idmap_pair(a->function, a->path), idmap_pair(b->function, b->path));
}

struct survey *survey_new(const struct profile *profile, const struct collection *timing)
{
    struct survey *survey = g_new(struct survey, 1);
    *survey = (struct survey){.profile = profile,
                              .subjects = g_ptr_array_new_with_free_func(free_subject),
                              .irregular = g_ptr_array_new(),
                              .periodic = g_ptr_array_new(),
                              .long_shares = g_new0(double, profile->definitions->function_count),
                              .worst = g_array_new(FALSE, FALSE, sizeof(struct call))};
    g_autofree uint64_t *long_ticks = g_new0(uint64_t, profile->definitions->function_count);
    struct builder builder = {survey, timing, .long_ticks = long_ticks};
    for (uint32_t process = 0; process < profile->definitions->process_count; process++)
        if (profile->calls.of[process].count)
            add_process(&builder, process);
    idmap_clear(&builder.known);

    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(struct tally));
    for (guint i = 0; i < survey->subjects->len; i++) {
        struct subject *subject = survey->subjects->pdata[i];
        complete_subject(subject, tallies);
        if (subject->irregularity)
            weigh_irregularity(survey, subject);
    }
    g_ptr_array_sort(survey->irregular, compare_subjects);
    g_array_sort(survey->worst, calls_compare_losses);
    return survey;
}

void survey_free(struct survey *survey)
{
    if (!survey)
        return;
    g_ptr_array_unref(survey->subjects);
    g_ptr_array_unref(survey->irregular);
    g_ptr_array_unref(survey->periodic);
    g_array_unref(survey->worst);
    g_free(survey->long_shares);
    g_free(survey);
}
