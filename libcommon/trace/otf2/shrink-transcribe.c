#include "trace/otf2/shrink-transcribe.h"

#include "trace/otf2/editing.h"
#include "trace/shrinker.h"
#include "util/error.h"
#include "util/i18n.h"

struct copier {
    struct transcript *transcript;
    OTF2_GlobalDefWriter *definitions;
    OTF2_MarkerWriter *markers;
    OTF2_ErrorCode code; /* of the write that failed */
    bool met_unknown;
};

static OTF2_CallbackCode wrote(struct copier *copier, OTF2_ErrorCode code)
{
    copier->code = code;
    return code == OTF2_SUCCESS ? OTF2_CALLBACK_SUCCESS : OTF2_CALLBACK_INTERRUPT;
}

/* The definitions that are copied as they are, each with the number and types of its fields.
   libotf2 passes a reader the same fields that its writer takes.  */
/* clang-format off */
#define PLAIN_DEFINITIONS(X) \
    X(ClockProperties, 4, uint64_t, uint64_t, uint64_t, uint64_t) \
    X(Paradigm, 3, OTF2_Paradigm, OTF2_StringRef, OTF2_ParadigmClass) \
    X(ParadigmProperty, 4, OTF2_Paradigm, OTF2_ParadigmProperty, OTF2_Type, OTF2_AttributeValue) \
    X(IoParadigm, 9, OTF2_IoParadigmRef, OTF2_StringRef, OTF2_StringRef, OTF2_IoParadigmClass, \
      OTF2_IoParadigmFlag, uint8_t, const OTF2_IoParadigmProperty *, const OTF2_Type *, \
      const OTF2_AttributeValue *) \
    X(String, 2, OTF2_StringRef, const char *) \
    X(Attribute, 4, OTF2_AttributeRef, OTF2_StringRef, OTF2_StringRef, OTF2_Type) \
    X(SystemTreeNode, 4, OTF2_SystemTreeNodeRef, OTF2_StringRef, OTF2_StringRef, \
      OTF2_SystemTreeNodeRef) \
    X(LocationGroup, 5, OTF2_LocationGroupRef, OTF2_StringRef, OTF2_LocationGroupType, \
      OTF2_SystemTreeNodeRef, OTF2_LocationGroupRef) \
    X(Region, 10, OTF2_RegionRef, OTF2_StringRef, OTF2_StringRef, OTF2_StringRef, \
      OTF2_RegionRole, OTF2_Paradigm, OTF2_RegionFlag, OTF2_StringRef, uint32_t, uint32_t) \
    X(Callsite, 5, OTF2_CallsiteRef, OTF2_StringRef, uint32_t, OTF2_RegionRef, OTF2_RegionRef) \
    X(Callpath, 3, OTF2_CallpathRef, OTF2_CallpathRef, OTF2_RegionRef) \
    X(Group, 7, OTF2_GroupRef, OTF2_StringRef, OTF2_GroupType, OTF2_Paradigm, OTF2_GroupFlag, \
      uint32_t, const uint64_t *) \
    X(MetricMember, 9, OTF2_MetricMemberRef, OTF2_StringRef, OTF2_StringRef, OTF2_MetricType, \
      OTF2_MetricMode, OTF2_Type, OTF2_Base, int64_t, OTF2_StringRef) \
    X(MetricClass, 5, OTF2_MetricRef, uint8_t, const OTF2_MetricMemberRef *, \
      OTF2_MetricOccurrence, OTF2_RecorderKind) \
    X(MetricInstance, 5, OTF2_MetricRef, OTF2_MetricRef, OTF2_LocationRef, OTF2_MetricScope, \
      uint64_t) \
    X(Comm, 5, OTF2_CommRef, OTF2_StringRef, OTF2_GroupRef, OTF2_CommRef, OTF2_CommFlag) \
    X(Parameter, 3, OTF2_ParameterRef, OTF2_StringRef, OTF2_ParameterType) \
    X(RmaWin, 4, OTF2_RmaWinRef, OTF2_StringRef, OTF2_CommRef, OTF2_RmaWinFlag) \
    X(MetricClassRecorder, 2, OTF2_MetricRef, OTF2_LocationRef) \
    X(SystemTreeNodeProperty, 4, OTF2_SystemTreeNodeRef, OTF2_StringRef, OTF2_Type, \
      OTF2_AttributeValue) \
    X(SystemTreeNodeDomain, 2, OTF2_SystemTreeNodeRef, OTF2_SystemTreeDomain) \
    X(LocationGroupProperty, 4, OTF2_LocationGroupRef, OTF2_StringRef, OTF2_Type, \
      OTF2_AttributeValue) \
    X(LocationProperty, 4, OTF2_LocationRef, OTF2_StringRef, OTF2_Type, OTF2_AttributeValue) \
    X(CartDimension, 4, OTF2_CartDimensionRef, OTF2_StringRef, uint32_t, OTF2_CartPeriodicity) \
    X(CartTopology, 5, OTF2_CartTopologyRef, OTF2_StringRef, OTF2_CommRef, uint8_t, \
      const OTF2_CartDimensionRef *) \
    X(CartCoordinate, 4, OTF2_CartTopologyRef, uint32_t, uint8_t, const uint32_t *) \
    X(SourceCodeLocation, 3, OTF2_SourceCodeLocationRef, OTF2_StringRef, uint32_t) \
    X(CallingContext, 4, OTF2_CallingContextRef, OTF2_RegionRef, OTF2_SourceCodeLocationRef, \
      OTF2_CallingContextRef) \
    X(CallingContextProperty, 4, OTF2_CallingContextRef, OTF2_StringRef, OTF2_Type, \
      OTF2_AttributeValue) \
    X(InterruptGenerator, 6, OTF2_InterruptGeneratorRef, OTF2_StringRef, \
      OTF2_InterruptGeneratorMode, OTF2_Base, int64_t, uint64_t) \
    X(IoFileProperty, 4, OTF2_IoFileRef, OTF2_StringRef, OTF2_Type, OTF2_AttributeValue) \
    X(IoRegularFile, 3, OTF2_IoFileRef, OTF2_StringRef, OTF2_SystemTreeNodeRef) \
    X(IoDirectory, 3, OTF2_IoFileRef, OTF2_StringRef, OTF2_SystemTreeNodeRef) \
    X(IoHandle, 7, OTF2_IoHandleRef, OTF2_StringRef, OTF2_IoFileRef, OTF2_IoParadigmRef, \
      OTF2_IoHandleFlag, OTF2_CommRef, OTF2_IoHandleRef) \
    X(IoPreCreatedHandleState, 3, OTF2_IoHandleRef, OTF2_IoAccessMode, OTF2_IoStatusFlag) \
    X(CallpathParameter, 4, OTF2_CallpathRef, OTF2_ParameterRef, OTF2_Type, OTF2_AttributeValue) \
    X(InterComm, 6, OTF2_CommRef, OTF2_StringRef, OTF2_GroupRef, OTF2_GroupRef, OTF2_CommRef, \
      OTF2_CommFlag)

#define PARAMETERS_2(A, B) A a, B b
#define PARAMETERS_3(A, B, C) PARAMETERS_2(A, B), C c
#define PARAMETERS_4(A, B, C, D) PARAMETERS_3(A, B, C), D d
#define PARAMETERS_5(A, B, C, D, E) PARAMETERS_4(A, B, C, D), E e
#define PARAMETERS_6(A, B, C, D, E, F) PARAMETERS_5(A, B, C, D, E), F f
#define PARAMETERS_7(A, B, C, D, E, F, G) PARAMETERS_6(A, B, C, D, E, F), G g
#define PARAMETERS_8(A, B, C, D, E, F, G, H) PARAMETERS_7(A, B, C, D, E, F, G), H h
#define PARAMETERS_9(A, B, C, D, E, F, G, H, I) PARAMETERS_8(A, B, C, D, E, F, G, H), I i
#define PARAMETERS_10(A, B, C, D, E, F, G, H, I, J) PARAMETERS_9(A, B, C, D, E, F, G, H, I), J j
#define ARGUMENTS_2 a, b
#define ARGUMENTS_3 a, b, c
#define ARGUMENTS_4 a, b, c, d
#define ARGUMENTS_5 a, b, c, d, e
#define ARGUMENTS_6 a, b, c, d, e, f
#define ARGUMENTS_7 a, b, c, d, e, f, g
#define ARGUMENTS_8 a, b, c, d, e, f, g, h
#define ARGUMENTS_9 a, b, c, d, e, f, g, h, i
#define ARGUMENTS_10 a, b, c, d, e, f, g, h, i, j
/* clang-format on */

#define DEFINE_COPY(name, count, ...)                                                              \
    static OTF2_CallbackCode copy_##name(void *data, PARAMETERS_##count(__VA_ARGS__))              \
    {                                                                                              \
        struct copier *copier = data;                                                              \
        return wrote(copier,                                                                       \
                     OTF2_GlobalDefWriter_Write##name(copier->definitions, ARGUMENTS_##count));    \
    }

#define REGISTER_COPY(name, ...)                                                                   \
    OTF2_GlobalDefReaderCallbacks_Set##name##Callback(callbacks, copy_##name);

/* Call sites are deprecated, but old archives have them.  */
G_GNUC_BEGIN_IGNORE_DEPRECATIONS
PLAIN_DEFINITIONS(DEFINE_COPY)

static void register_plain_copies(OTF2_GlobalDefReaderCallbacks *callbacks)
{
    PLAIN_DEFINITIONS(REGISTER_COPY);
}
G_GNUC_END_IGNORE_DEPRECATIONS

static bool is_dropped(const struct transcript *transcript, OTF2_LocationRef location)
{
    return idmap_get(&transcript->dropped, location) != NO_INDEX;
}

static OTF2_CallbackCode copy_location(void *data, OTF2_LocationRef self, OTF2_StringRef name,
                                       OTF2_LocationType type, uint64_t events,
                                       OTF2_LocationGroupRef group)
{
    struct copier *copier = data;
    struct idmap *kept_groups = &copier->transcript->kept_groups;
    bool kept = !is_dropped(copier->transcript, self);
    if (kept || idmap_get(kept_groups, group) == NO_INDEX)
        idmap_set(kept_groups, group, kept);
    return wrote(copier, OTF2_GlobalDefWriter_WriteLocation(copier->definitions, self, name, type,
                                                            kept ? events : 0, group));
}

static OTF2_CallbackCode refuse_unknown(void *data)
{
    ((struct copier *)data)->met_unknown = true;
    return OTF2_CALLBACK_INTERRUPT;
}

static bool check_copy(const struct copier *copier, const char *path, GError **error)
{
    if (copier->met_unknown) {
        g_set_error(error, SHRINK_ERROR, SHRINK_ERROR_DEFINITIONS,
                    _("%s: has records that libotf2 %s does not know, and so cannot copy; build "
                      "otfutils with a newer libotf2"),
                    path, OTF2_VERSION);
        return false;
    }
    return copier->code == OTF2_SUCCESS ||
           fail(error, _("%s: cannot be copied: %s"), path, otf2_library_describe(copier->code));
}

bool transcribe_definitions(struct transcript *transcript, GError **error)
{
    g_autofree char *path = otf2_global_path(transcript->input->anchor, ".def");
    struct copier copier = {transcript,
                            .definitions = OTF2_Archive_GetGlobalDefWriter(transcript->output)};
    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
    register_plain_copies(callbacks);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, copy_location);
    OTF2_GlobalDefReaderCallbacks_SetUnknownCallback(callbacks, refuse_unknown);
    struct diagnostics *diagnostics = diagnostics_new();
    otf2_read_global_definitions(transcript->input, callbacks, &copier, diagnostics);
    bool done = check_copy(&copier, path, error) && shrink_check_whole(diagnostics, error);
    diagnostics_free(diagnostics);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
    return done;
}

static OTF2_CallbackCode copy_marker_type(void *data, OTF2_MarkerRef self, const char *group,
                                          const char *category, OTF2_MarkerSeverity severity)
{
    struct copier *copier = data;
    return wrote(
        copier, OTF2_MarkerWriter_WriteDefMarker(copier->markers, self, group, category, severity));
}

static OTF2_CallbackCode copy_marker(void *data, OTF2_TimeStamp time, OTF2_TimeStamp duration,
                                     OTF2_MarkerRef type, OTF2_MarkerScope scope, uint64_t owner,
                                     const char *text)
{
    struct copier *copier = data;
    if ((scope == OTF2_MARKER_SCOPE_LOCATION && is_dropped(copier->transcript, owner)) ||
        (scope == OTF2_MARKER_SCOPE_LOCATION_GROUP &&
         !idmap_get(&copier->transcript->kept_groups, owner)))
        return OTF2_CALLBACK_SUCCESS;
    return wrote(copier, OTF2_MarkerWriter_WriteMarker(copier->markers, time, duration, type, scope,
                                                       owner, text));
}

bool transcribe_markers(struct transcript *transcript, GError **error)
{
    g_autofree char *path = otf2_global_path(transcript->input->anchor, ".marker");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    struct copier copier = {transcript,
                            .markers = OTF2_Archive_GetMarkerWriter(transcript->output)};
    bool whole = editing_read_markers(transcript->input, copy_marker_type, copy_marker, &copier);
    if (!check_copy(&copier, path, error))
        return false;
    if (!whole)
        g_set_error(error, SHRINK_ERROR, SHRINK_ERROR_DEFINITIONS,
                    _("%s: cannot be read to its end, so nothing was written"), path);
    return whole;
}
