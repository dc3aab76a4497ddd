#include "otfdisplay/compare/model.h"

#include <glib.h>
#include <math.h>

/* Times whose range is within this share of their mean get a constant.  */
#define FLAT_RANGE 0.1
/* Among so many terms, one always fits noise a little better than a constant does.  So its squared
   error must be below this share of the constant's.  */
#define CLEARLY_BETTER 0.25

/* The simpler ones come first, and win a tie.  */
static const struct {
    double value;
    const char *text;
} exponents[] = {{0, ""},           {1, " * p"},         {-1, " * p^-1"},
                 {0.5, " * p^0.5"}, {-0.5, " * p^-0.5"}, {2, " * p^2"},
                 {1.5, " * p^1.5"}, {3, " * p^3"}};
static const char *const logarithms[] = {"", " * log2(p)", " * log2(p)^2"};

enum {
    EXPONENTS = G_N_ELEMENTS(exponents),
    TERMS = EXPONENTS * G_N_ELEMENTS(logarithms)
};

struct modeller {
    size_t count;
    double negligible;
    double *values; /* of the terms: by term, then by point */
};

static double term_value(unsigned term, double ranks)
{
    unsigned logarithm = term / EXPONENTS;
    return pow(ranks, exponents[term % EXPONENTS].value) * pow(log2(ranks), logarithm);
}

static gboolean term_decays(unsigned term)
{
    return exponents[term % EXPONENTS].value < 0;
}

struct modeller *modeller_new(const double *ranks, size_t count, double negligible)
{
    struct modeller *modeller = g_new(struct modeller, 1);
    *modeller = (struct modeller){count, negligible, g_new(double, TERMS *count)};
    for (unsigned term = 0; term < TERMS; term++)
        for (size_t i = 0; i < count; i++)
            modeller->values[term * count + i] = term_value(term, ranks[i]);
    return modeller;
}

void modeller_free(struct modeller *modeller)
{
    g_free(modeller->values);
    g_free(modeller);
}

/* Least squares over all points but SKIPPED, which may be past the last.  */
static struct model fit_term(const struct modeller *modeller, unsigned term, const double *times,
                             size_t skipped)
{
    const double *values = &modeller->values[term * modeller->count];
    double points = (double)(modeller->count - (skipped < modeller->count));
    double value = 0, time = 0, variance = 0, covariance = 0;
    for (size_t i = 0; i < modeller->count; i++) {
        value += i == skipped ? 0 : values[i];
        time += i == skipped ? 0 : times[i];
    }
    value /= points;
    time /= points;
    for (size_t i = 0; i < modeller->count; i++) {
        double offset = i == skipped ? 0 : values[i] - value;
        variance += offset * offset;
        covariance += offset * (times[i] - time);
    }
    double factor = term && variance > 0 ? covariance / variance : 0;
    /* A decaying term tends to the constant, and no time is negative.  */
    if (term_decays(term) && time < factor * value)
        return (struct model){.factor = (covariance + points * value * time) /
                                        (variance + points * value * value),
                              .term = term};
    return (struct model){.constant = time - factor * value, .factor = factor, .term = term};
}

static double squared_error(const struct modeller *modeller, unsigned term, const double *times)
{
    double sum = 0;
    for (size_t i = 0; i < modeller->count; i++) {
        struct model model = fit_term(modeller, term, times, i);
        double miss =
            model.constant + model.factor * modeller->values[term * modeller->count + i] - times[i];
        sum += miss * miss;
    }
    return sum;
}

struct model modeller_fit(const struct modeller *modeller, const double *times)
{
    double least = times[0], most = times[0];
    for (size_t i = 1; i < modeller->count; i++) {
        least = fmin(least, times[i]);
        most = fmax(most, times[i]);
    }
    struct model best = fit_term(modeller, 0, times, modeller->count);
    double mean = best.constant, error = squared_error(modeller, 0, times);
    double to_beat = CLEARLY_BETTER * error;
    gboolean flat = most - least < fmax(FLAT_RANGE * mean, modeller->negligible);
    for (unsigned term = 1; !flat && term < TERMS; term++) {
        struct model model = fit_term(modeller, term, times, modeller->count);
        /* Such a model falls below 0 on enough ranks.  */
        if (model.factor < 0 && !term_decays(term))
            continue;
        double own = squared_error(modeller, term, times);
        if (own < to_beat) {
            to_beat = error = own;
            best = model;
        }
    }
    best.error = mean > 0 ? sqrt(error / (double)modeller->count) / mean : 0;
    return best;
}

double model_predict(const struct model *model, double ranks)
{
    return fmax(model->constant + model->factor * term_value(model->term, ranks), 0);
}

char *model_format(const struct model *model)
{
    char constant[G_ASCII_DTOSTR_BUF_SIZE], factor[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(constant, sizeof constant, "%.3g", fabs(model->constant));
    g_ascii_formatd(factor, sizeof factor, "%.3g", fabs(model->factor));
    if (!model->term)
        return g_strdup(constant);
    g_autofree char *term = g_strconcat(factor, exponents[model->term % EXPONENTS].text,
                                        logarithms[model->term / EXPONENTS], NULL);
    /* The positive part leads: a spreadsheet takes a leading minus for a formula.  */
    if (model->constant <= 0)
        return g_strconcat(term, model->constant < 0 ? " - " : NULL, constant, NULL);
    return g_strconcat(constant, model->factor < 0 ? " - " : " + ", term, NULL);
}
