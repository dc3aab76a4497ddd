#include "testsuite/fuzz/bundle.h"

#include "testsuite/fuzz/fuzz.h"

#define SEPARATOR "\n="

enum {
    LONGEST_SUFFIX = 24
};

void bundle_unpack(const char *stem, const char *text, size_t size)
{
    const char *end = text + size;
    for (const char *next = memmem(text, size, SEPARATOR, strlen(SEPARATOR)); next;) {
        const char *suffix = next + strlen(SEPARATOR), *at = suffix;
        while (at < end && at - suffix < LONGEST_SUFFIX && (g_ascii_isalnum(*at) || *at == '.'))
            at++;
        g_autofree char *name = g_strdup_printf("%s.%.*s", stem, (int)(at - suffix), suffix);
        at += at < end;
        next = memmem(at, (size_t)(end - at), SEPARATOR, strlen(SEPARATOR));
        fuzz_write_file(name, at, (size_t)((next ? next : end) - at));
    }
}

char **bundle_command(const char *command, const char *const *options, size_t count,
                      const char *text, size_t size)
{
    size_t choice = size ? (unsigned char)(text[0] - 'a') % count : 0;
    g_autofree char *line = g_strjoin(" ", command, options[choice], NULL);
    return g_strsplit(line, " ", -1);
}

const char bundle_sample[] =
    "\n=otf\n1:1,3\n2:2\n4:7\n"
    "\n=0.def\nDTR3e8\nDP1NM\"rank 0\"\nDP2NM\"rank 1\"\nDP3NM\"thread\"PT1\nDP7NM\"idle\"\n"
    "DPG9M1,2,NM\"world\"\nDFG1NM\"Application\"\nDFG2NM\"MPI\"\n"
    "DSF1NM\"ring.c\"\nDS1F1LN1\nDS2F1LN3\nDS3F1LN63\n"
    "DF1G1NM\"main\"X1\nDF2G1NM\"_ZN4ring4workEi\"X2\nDF3G2NM\"MPI_Send\"\nDF4G2NM\"MPI_Recv\"\n"
    "DF5G1NM\"init\"\nDF6G1NM\"init\"X3\nDF7G2NM\"MPI_Barrier\"\nDCO1NM\"MPI_Barrier\"Y1\n"
    "DCG1NM\"PAPI\"\nDCNT1G1NM\"cycles\"P0U\"#\"\n"
    "\n=1.events\n1\n*1\nE1\nCNT1V0\n2\nE5X1\n3\nL\nE2X2\nCNT1V5\n4\nE2X3\n*3\nE2\n9\nL\n*1\nL\n"
    "20\nL\nCNT1V90\nE3\nS2L400T1C9\n22\nL\nE7\nCOPB1H1C9RT0S0R0\n30\nCOPE1\nL\n31\nL\nCNT1V99\n"
    "\n=2.events\n1\n*2\nE1\nE6\n2\nL\nE4X2\n23\nR1L400T1C9\nL\n28\nE7\nCOPB1H1C9RT0S0R0\n"
    "30\nCOPE1\nL\n32\nL\n"
    "\n=4.events\n1\n*7\nPB\n";
