#include "trace/otf2/versions.h"

const struct otf2_layout otf2_layouts[ROW_COUNT] = {
    [ROW_ClockProperties] = {"012|3", OTF2_UNDEFINED_TIMESTAMP},
    [ROW_Attribute] = {"013|2", OTF2_UNDEFINED_STRING},
    [ROW_LocationGroup] = {"0123|4", OTF2_UNDEFINED_LOCATION_GROUP},
    [ROW_Region] = {"013b789|2456", 0},
    [ROW_Group] = {"01b56|234", 0},
    [ROW_MetricClass] = {"0123|4", 0},
    [ROW_Comm] = {"0123|4", 0},
    [ROW_RmaWin] = {"012|3", OTF2_RMA_WIN_FLAG_CREATE_DESTROY_EVENTS},
    [ROW_SystemTreeNodeProperty] = {"01w|23", OTF2_TYPE_STRING},
    [ROW_LocationGroupProperty] = {"01w|23", OTF2_TYPE_STRING},
    [ROW_LocationProperty] = {"01w|23", OTF2_TYPE_STRING},
};

/* Three arguments, for each of the types that the oldest regions and groups have instead.  */
/* clang-format off */
#define REGION(role, paradigm, flags) {OTF2_REGION_ROLE_##role, OTF2_PARADIGM_##paradigm, flags}
#define OMP(role) REGION(role, OPENMP, 0)
#define GROUP(type, paradigm) {OTF2_GROUP_TYPE_##type, OTF2_PARADIGM_##paradigm, 0}
static const uint8_t region_types[][3] = {
    {0}, REGION(FUNCTION, UNKNOWN, 0), REGION(LOOP, USER, 0), REGION(FUNCTION, UNKNOWN, 0),
    REGION(FILE_IO, USER, 0), OMP(PARALLEL), OMP(LOOP), OMP(SECTIONS), OMP(SECTION), OMP(WORKSHARE),
    OMP(SINGLE), OMP(MASTER), OMP(CRITICAL), OMP(ATOMIC), OMP(BARRIER), OMP(IMPLICIT_BARRIER),
    OMP(FLUSH), OMP(CRITICAL_SBLOCK), OMP(SINGLE_SBLOCK), OMP(WRAPPER), OMP(TASK), OMP(TASK_WAIT),
    REGION(BARRIER, MPI, 0), REGION(COLL_ONE2ALL, MPI, 0), REGION(COLL_ALL2ONE, MPI, 0),
    REGION(COLL_ALL2ALL, MPI, 0), REGION(COLL_OTHER, MPI, 0), REGION(CODE, USER, 0),
    REGION(CODE, USER, 1), REGION(CODE, USER, 3), REGION(LOOP, USER, 1), REGION(FUNCTION, USER, 1),
    REGION(LOOP, USER, 3), OMP(TASK_CREATE)};
static const uint8_t group_types[][3] = {
    {0}, GROUP(LOCATIONS, UNKNOWN), GROUP(REGIONS, UNKNOWN), GROUP(REGIONS, UNKNOWN),
    GROUP(COMM_GROUP, MPI), GROUP(COMM_SELF, MPI), GROUP(COMM_LOCATIONS, MPI)};
/* clang-format on */

static void set_three(union argument *arguments, const uint8_t *values)
{
    for (size_t i = 0; i < 3; i++)
        arguments[i].number = values[i];
}

void otf2_upgrade(struct otf2_record *record, uint64_t obsolete)
{
    union argument *arguments = record->arguments;
    const struct otf2_layout *layout = &otf2_layouts[record->row];
    arguments[strchr(layout->order, '|')[1] - '0'].number = layout->absent;
    if (record->row == ROW_Region) {
        arguments[2] = arguments[1];
        set_three(&arguments[4],
                  region_types[obsolete < G_N_ELEMENTS(region_types) ? obsolete : 0]);
    } else if (record->row == ROW_Group) {
        set_three(&arguments[2], group_types[obsolete < G_N_ELEMENTS(group_types) ? obsolete : 0]);
    } else if (strchr(layout->order, 'w')) {
        arguments[3].value = (OTF2_AttributeValue){.uint64 = 0};
        arguments[3].value.stringRef = (OTF2_StringRef)obsolete;
    }
}
