/* I/O handles become files.  A file is one entry for each I/O paradigm that uses it, or what MPI-IO
   passes on to POSIX would count twice.  */

#include "trace/otf2/lookup.h"

static uint32_t add_file(struct definitions *definitions, GHashTable *numbering, const char *name,
                         const char *group)
{
    uint32_t index = 0;
    if (numbering_add(numbering, g_strdup_printf("%zx %s%s", strlen(name), name, group),
                      &definitions->file_count, &index))
        definitions->files[index] = (struct io_file){name, definitions_keep(definitions, group)};
    return index;
}

void lookup_files(struct lookup *lookup)
{
    const struct catalog *catalog = lookup->catalog;
    struct definitions *definitions = lookup->definitions;
    uint32_t handles = catalog_count(catalog, OF_HANDLE);
    uint32_t files = catalog_count(catalog, OF_FILE);
    definitions->files =
        definitions_allocate(definitions, (size_t)handles + files, sizeof *definitions->files);
    lookup->file_of_handle = definitions_allocate(definitions, handles, sizeof(uint32_t));
    lookup->file_of_file = definitions_allocate(definitions, files, sizeof(uint32_t));
    memset(lookup->file_of_file, 0xff, files * sizeof(uint32_t));

    g_autoptr(GHashTable) numbering = numbering_new();
    for (uint32_t i = 0; i < handles; i++) {
        const struct entry *handle = catalog_at(catalog, OF_HANDLE, i);
        const char *name = catalog_name(catalog, OF_FILE, handle->handle.file);
        name = lookup_keep_name(lookup, *name ? name : catalog_text(catalog, handle->name),
                                "I/O handle", handle->id);
        lookup->file_of_handle[i] =
            add_file(definitions, numbering, name,
                     catalog_name(catalog, OF_IO_PARADIGM, handle->handle.paradigm));
        uint32_t file = catalog_position(catalog, OF_FILE, handle->handle.file);
        if (file != NO_INDEX && lookup->file_of_file[file] == NO_INDEX)
            lookup->file_of_file[file] = lookup->file_of_handle[i];
    }
    for (uint32_t i = 0; i < files; i++) {
        const struct entry *file = catalog_at(catalog, OF_FILE, i);
        if (lookup->file_of_file[i] == NO_INDEX)
            lookup->file_of_file[i] = add_file(
                definitions, numbering,
                lookup_keep_name(lookup, catalog_text(catalog, file->name), "file", file->id), "");
    }
}
