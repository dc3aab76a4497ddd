#include "trace/cut/probe.h"

#include <errno.h>

struct sampler {
    struct stored_writer common; /* its file only counts the bytes */
    struct probed_stream stream;
    const struct stored_format *format;
    struct stored_writer *writer; /* NULL until a record is sampled */
};

static ssize_t count_bytes(void *total, const char *bytes, size_t size)
{
    (void)bytes;
    *(uint64_t *)total += size;
    return (ssize_t)size;
}

static void sample(struct stored_writer *common, const struct stored_record *record,
                   const uint8_t *bytes)
{
    struct sampler *sampler = (struct sampler *)common;
    if ((common->count++ / PROBE_RUN + sampler->stream.turn) % PROBE_PERIOD)
        return;
    if (!sampler->writer)
        sampler->writer =
            sampler->format->create(sampler->stream.trace, sampler->stream.index, common->out);
    sampler->format->write(sampler->writer, record, bytes);
}

int probe_add(struct probe *probe, struct probed_stream stream, struct threshold threshold)
{
    FILE *counter = fopencookie(&probe->bytes, "w", (cookie_io_functions_t){.write = count_bytes});
    if (!counter)
        return errno;
    struct sampler sampler = {{counter, 0}, stream, stored_format_of(stream.trace), NULL};
    int number = draft_write(
        stream.draft, &(struct draft_output){sample, &sampler.common, threshold, NULL, NULL});
    probe->records += sampler.common.count;
    if (sampler.writer) {
        probe->sampled += sampler.writer->count;
        sampler.format->finish(sampler.writer, 0);
    }
    (void)fclose(counter);
    return number;
}

void probe_merge(struct probe *all, struct probe *part)
{
    all->records += part->records;
    all->sampled += part->sampled;
    all->bytes += part->bytes;
    *part = (struct probe){0};
}

double probe_size(const struct probe *probe)
{
    return (double)probe->bytes * (double)probe->records / (double)MAX(probe->sampled, 1);
}
