/* The terms in which record-rows.h describes arguments, and macros that make code from a row.
   Include this last: its names are short.  Private to trace/.  */
#pragma once

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* An argument is (its C type, its member of union argument, its struct parameter...).  */
#define STORED(type, member, label, shape, how, ...) \
    (type, member, label, FORM_##shape, how, sizeof(type), __VA_ARGS__)
#define INTEGER(type, label, shape, ...) \
    STORED(type, number, label, shape, sizeof(type) > 1 ? ENCODING_COMPRESSED : ENCODING_FIXED, \
           __VA_ARGS__)
#define COMPOUND(type, member, label, shape, ...) \
    (type, member, label, FORM_##shape, ENCODING_COMPOUND, 0, __VA_ARGS__)

#define TOKEN             (RECORD_VARIES | RECORD_DETAIL)
#define U32(label, with)  INTEGER(uint32_t, label, UNSIGNED, .flags = (with))
#define U64(label, with)  INTEGER(uint64_t, label, UNSIGNED, .flags = (with))
#define I64(label)        INTEGER(int64_t, label, SIGNED, .flags = 0)
#define TIME(label, with) INTEGER(uint64_t, label, TIME, .flags = RECORD_VARIES | (with))
#define RANK(label)       INTEGER(uint32_t, label, RANK, .flags = 0)
#define LENGTH(type)      INTEGER(type, "", HIDDEN, .flags = 0)
#define STAMP(label)      STORED(uint64_t, number, label, TIME, ENCODING_FIXED, .flags = RECORD_VARIES)
#define REAL(label)       STORED(double, real, label, REAL, ENCODING_FIXED, .flags = 0)
#define TEXT(label)       COMPOUND(const char *, pointer, label, TEXT, .flags = 0)
#define TYPED(label)      COMPOUND(OTF2_AttributeValue, value, label, TYPED, .flags = 0)
#define HIDDEN(type)      COMPOUND(const type *, pointer, "", HIDDEN, .flags = 0)
#define ARRAY(type, label, shape, of, with) \
    COMPOUND(const type *, pointer, label, shape, with, .family = OF_##of)
#define LINK(of, label, with) \
    STORED(uint32_t, number, label, REFERENCE, ENCODING_ID, with, .family = (of))
#define REF(of, label, with)     LINK(OF_##of, label, with)
#define LOCATION(label, with)    INTEGER(uint64_t, label, REFERENCE, with, .family = OF_LOCATION)
#define IO_PARADIGM(label, with) INTEGER(uint8_t, label, REFERENCE, with, .family = OF_IO_PARADIGM)
#define SCOPED(label, ...) \
    INTEGER(uint64_t, label, SCOPED, .scopes = (const enum family[]){__VA_ARGS__})
#define WORDS(type, label, ...) \
    INTEGER(type, label, WORDS, \
            .vocabulary = (const struct vocabulary[]){__VA_ARGS__, {0, NULL, false}})
#define ONE_OF(label, words) WORDS(uint8_t, label, {UINT8_MAX, words, false})
#define FLAGS(label, words)  WORDS(uint32_t, label, {UINT32_MAX, words, true})

#define COMM           REF(COMMUNICATOR, "communicator", RECORD_DETAIL)
#define WINDOW         REF(WINDOW, "window", 0)
#define HANDLE         REF(HANDLE, "handle", 0)
#define TEAM           REF(COMMUNICATOR, "team", 0)
#define CONTEXT        REF(CONTEXT, "context", 0)
#define PARAMETER      REF(PARAMETER, "parameter", 0)
#define REQUEST        U64("request", TOKEN)
#define MATCH          U64("match", TOKEN)
#define BYTES          U64("bytes", 0)
#define VOLUMES        U64("sent", 0), U64("received", 0)
#define MESSAGE        COMM, U32("tag", 0), BYTES
#define REMOTE         WINDOW, RANK("remote")
#define RMA_LOCK       REMOTE, U64("lock", TOKEN)
#define LOCK           U32("lock", TOKEN), U32("order", TOKEN)
#define TASK           TEAM, U32("creator", TOKEN), U32("generation", TOKEN)
#define THREAD         REF(COMMUNICATOR, "contingent", 0), U64("sequence", TOKEN)
#define COLLECTIVE     OPERATION, COMM, RANK("root"), VOLUMES
#define METRIC_VALUES  REF(METRIC, "metric", RECORD_DETAIL), LENGTH(uint8_t), HIDDEN(OTF2_Type), \
    ARRAY(OTF2_MetricValue, "values", SAMPLES, NOTHING, 0)
#define SINCE          STAMP("since")
#define NAME           REF(STRING, "name", 0)
#define PATH(name)     REF(STRING, name, RECORD_PATH)
#define DESCRIPTION    REF(STRING, "description", RECORD_DETAIL)
#define HOST(name)     REF(NODE, name, RECORD_VARIES)
#define ID(family)     LINK(OF_##family, "id", RECORD_SUBJECT | RECORD_OWN_ID)
#define ABOUT(family, name) LINK(OF_##family, name, RECORD_SUBJECT)
#define PROPERTY       NAME, TYPE, TYPED("value")

#define TYPE ONE_OF("type", "none u8 u16 u32 u64 i8 i16 i32 i64 float double string attribute " \
    "location region group metric communicator parameter window source-location calling-context " \
    "interrupt-generator file handle location-group")
#define PARADIGM ONE_OF("paradigm", "unknown user compiler openmp mpi cuda measurement-system " \
    "pthread hmpp ompss hardware gaspi upc shmem winthread qtthread acethread tbbthread openacc " \
    "opencl mtapi sampling none hip kokkos")
#define OPERATION ONE_OF("operation", "barrier bcast gather gatherv scatter scatterv allgather " \
    "allgatherv alltoall alltoallv alltoallw allreduce reduce reduce-scatter scan exscan " \
    "reduce-scatter-block create-handle destroy-handle allocate deallocate " \
    "create-handle-and-allocate destroy-handle-and-deallocate")
#define REGION_ROLE ONE_OF("role", "unknown function wrapper loop code parallel sections section " \
    "workshare single single-sblock master critical critical-sblock atomic barrier " \
    "implicit-barrier flush ordered ordered-sblock task task-create task-wait coll-one2all " \
    "coll-all2one coll-all2all coll-other file-io point2point rma data-transfer artificial " \
    "thread-create thread-wait task-untied allocate deallocate reallocate file-io-metadata")
#define METRIC_MODE WORDS(uint8_t, "mode", {0x0f, "accumulated absolute relative", false}, \
    {0xf0, "start point last next", false})
#define STATUS FLAGS("status", "close-on-exec append non-blocking async sync data-sync " \
    "avoid-caching no-access-time delete-on-close")
#define ACCESS     ONE_OF("mode", "read-only write-only read-write execute-only search-only")
#define LOCK_TYPE  ONE_OF("type", "exclusive shared")
#define SYNC_LEVEL FLAGS("level", "process memory")
#define BASE       ONE_OF("base", "binary decimal"), I64("exponent")
#define LIFE_FLAGS FLAGS("flags", "create-destroy-events")

/* EACH(F, a, b) is F(0, a), F(0 + 1, b), and takes up to RECORD_FIELDS.  */
#define EACH1(F, i, a)       F(i, a)
#define EACH2(F, i, a, ...)  F(i, a), EACH1(F, i + 1, __VA_ARGS__)
#define EACH3(F, i, a, ...)  F(i, a), EACH2(F, i + 1, __VA_ARGS__)
#define EACH4(F, i, a, ...)  F(i, a), EACH3(F, i + 1, __VA_ARGS__)
#define EACH5(F, i, a, ...)  F(i, a), EACH4(F, i + 1, __VA_ARGS__)
#define EACH6(F, i, a, ...)  F(i, a), EACH5(F, i + 1, __VA_ARGS__)
#define EACH7(F, i, a, ...)  F(i, a), EACH6(F, i + 1, __VA_ARGS__)
#define EACH8(F, i, a, ...)  F(i, a), EACH7(F, i + 1, __VA_ARGS__)
#define EACH9(F, i, a, ...)  F(i, a), EACH8(F, i + 1, __VA_ARGS__)
#define EACH10(F, i, a, ...) F(i, a), EACH9(F, i + 1, __VA_ARGS__)
#define ELEVENTH(a, b, c, d, e, f, g, h, i, j, k, ...) k
#define EACH(F, ...) ELEVENTH(__VA_ARGS__, EACH10, EACH9, EACH8, EACH7, EACH6, EACH5, EACH4, \
                              EACH3, EACH2, EACH1, 0)(F, 0, __VA_ARGS__)

#define C_TYPE(type, ...)              type
#define MEMBER_OF(type, member, ...)   member
#define INITIALISER(type, member, ...) {__VA_ARGS__}

/* For EACH: the struct parameter; and the value in a variable "record", to pass to libotf2.  */
#define DESCRIBE(i, argument) INITIALISER argument
#define PASS(i, argument)     __extension__(C_TYPE argument) record->arguments[i].MEMBER_OF argument

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */
