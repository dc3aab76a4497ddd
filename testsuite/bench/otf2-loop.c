/* otf2-loop ANCHOR LOCATIONS reads the locations 0 to LOCATIONS - 1 with libotf2, does nothing with
   their events, and prints how many there were.  Each has a reader of its own, which is fastest:
   for every event, libotf2 searches the locations that its reader has selected.  */
#include <inttypes.h>
#include <otf2/otf2.h>
#include <stdio.h>
#include <stdlib.h>

static OTF2_CallbackCode ignore(OTF2_LocationRef location, OTF2_TimeStamp time, uint64_t position,
                                void *data, OTF2_AttributeList *attributes, OTF2_RegionRef region)
{
    (void)location, (void)time, (void)position, (void)data, (void)attributes, (void)region;
    return OTF2_CALLBACK_SUCCESS;
}

static void check(OTF2_ErrorCode code)
{
    if (code != OTF2_SUCCESS)
        exit(EXIT_FAILURE);
}

static uint64_t read_location(const char *anchor, OTF2_LocationRef location,
                              const OTF2_EvtReaderCallbacks *callbacks)
{
    OTF2_Reader *reader = OTF2_Reader_Open(anchor);
    check(OTF2_Reader_SetSerialCollectiveCallbacks(reader));
    check(OTF2_Reader_SelectLocation(reader, location));
    check(OTF2_Reader_OpenDefFiles(reader));
    check(OTF2_Reader_OpenEvtFiles(reader));

    uint64_t count = 0;
    OTF2_DefReader *definitions = OTF2_Reader_GetDefReader(reader, location);
    check(OTF2_Reader_ReadAllLocalDefinitions(reader, definitions, &count));
    check(OTF2_Reader_CloseDefReader(reader, definitions));

    OTF2_EvtReader *events = OTF2_Reader_GetEvtReader(reader, location);
    check(OTF2_Reader_RegisterEvtCallbacks(reader, events, callbacks, NULL));
    check(OTF2_Reader_ReadAllLocalEvents(reader, events, &count));
    check(OTF2_Reader_CloseEvtReader(reader, events));
    check(OTF2_Reader_Close(reader));
    return count;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    uint64_t locations = strtoull(argv[2], NULL, 10), total = 0;
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks, ignore);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks, ignore);
    for (uint64_t location = 0; location < locations; location++)
        total += read_location(argv[1], location, callbacks);
    OTF2_EvtReaderCallbacks_Delete(callbacks);
    printf("%" PRIu64 "\n", total);
    return EXIT_SUCCESS;
}
