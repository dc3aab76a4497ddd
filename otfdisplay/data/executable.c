#include "otfdisplay/data/executable.h"

#include <elfutils/libdwfl.h>
#include <inttypes.h>

#include "util/error.h"
#include "util/i18n.h"
#include "util/idmap.h"
#include "view/signature.h"

/* A program is loaded at a multiple of this.  */
enum {
    PAGE = 4096
};

/* Separate debugging information is looked for only on this machine, by its build id.  */
static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_build_id_find_debuginfo,
                                         .section_address = dwfl_offline_section_address};

static int compare_symbols(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    return a->address != b->address ? COMPARE(a->address, b->address) : strcmp(a->name, b->name);
}

static void read_symbols(struct executable *executable)
{
    for (int i = 1, count = dwfl_module_getsymtab(executable->module); i < count; i++) {
        GElf_Sym entry;
        GElf_Addr address = 0;
        const char *name =
            dwfl_module_getsym_info(executable->module, i, &entry, &address, NULL, NULL, NULL);
        if (name && GELF_ST_TYPE(entry.st_info) == STT_FUNC && entry.st_size &&
            entry.st_shndx != SHN_UNDEF)
            g_array_append_vals(executable->symbols,
                                &(struct symbol){address, entry.st_size, name, NULL}, 1);
    }
    g_array_sort(executable->symbols, compare_symbols);
}

static void index_symbol(struct executable *executable, struct symbol *symbol)
{
    g_autofree char *demangled = signature_demangle(symbol->name);
    char *name =
        demangled ? g_string_chunk_insert(executable->strings, demangled) : (char *)symbol->name;
    struct symbol *namesake = g_hash_table_lookup(executable->by_name, name);
    if (!namesake || namesake->address != symbol->address) {
        symbol->namesake = namesake;
        g_hash_table_insert(executable->by_name, name, symbol);
    }
}

struct executable *executable_open(const char *path, GError **error)
{
    struct executable *executable = g_new(struct executable, 1);
    /* The path is whole since, to objdump, a word that starts with "@" is a file of options.  */
    *executable = (struct executable){.path = g_canonicalize_filename(path, NULL),
                                      .name = g_path_get_basename(path),
                                      .session = dwfl_begin(&callbacks),
                                      .symbols = g_array_new(FALSE, FALSE, sizeof(struct symbol)),
                                      .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                                      .strings = g_string_chunk_new(4096)};
    executable->module = dwfl_report_elf(executable->session, executable->name, path, -1, 0, true);
    if (!executable->module || dwfl_report_end(executable->session, NULL, NULL) != 0) {
        fail(error, _("%s: cannot be read as a program: %s"), path, dwfl_errmsg(-1));
        executable_free(executable);
        return NULL;
    }
    read_symbols(executable);
    for (guint i = 0; i < executable->symbols->len; i++)
        index_symbol(executable, &g_array_index(executable->symbols, struct symbol, i));
    if (!executable->symbols->len) {
        fail(error, _("%s: has no symbols; name a program that was not stripped"), path);
        g_clear_pointer(&executable, executable_free);
    }
    return executable;
}

void executable_free(struct executable *executable)
{
    if (!executable)
        return;
    dwfl_end(executable->session);
    g_free(executable->path);
    g_free(executable->name);
    g_array_unref(executable->symbols);
    g_hash_table_unref(executable->by_name);
    g_string_chunk_free(executable->strings);
    g_free(executable);
}

bool executable_is_address(const char *name, uint64_t *address)
{
    guint64 value = 0;
    bool valid = g_ascii_strncasecmp(name, "0x", 2) == 0 &&
                 g_ascii_string_to_unsigned(name + 2, 16, 0, UINT64_MAX, &value, NULL);
    *address = value;
    return valid;
}

/* Where a position-independent program was loaded: the one offset that puts most of the recorded
   addresses, and at least two, at the start of a function.  Else 0.  */
static uint64_t find_offset(const GArray *symbols, const struct definitions *definitions)
{
    g_autofree GSList **by_remainder = g_new0(GSList *, PAGE);
    for (guint i = 0; i < symbols->len; i++) {
        struct symbol *symbol = &g_array_index(symbols, struct symbol, i);
        GSList **list = &by_remainder[symbol->address % PAGE];
        if (!i || symbol[-1].address != symbol->address)
            *list = g_slist_prepend(*list, symbol);
    }
    struct idmap votes = {0};
    uint64_t best = 0, address = 0;
    uint32_t most = 1;
    for (uint32_t i = 0; i < definitions->function_count; i++) {
        if (!executable_is_address(definitions->functions[i].name, &address))
            continue;
        for (const GSList *item = by_remainder[address % PAGE]; item; item = item->next) {
            uint64_t offset = address - ((const struct symbol *)item->data)->address;
            uint32_t before = idmap_get(&votes, offset);
            uint32_t count = before == NO_INDEX ? 1 : before + 1;
            idmap_set(&votes, offset, count);
            if (count >= most)
                best = count > most ? offset : 0;
            most = MAX(most, count);
        }
    }
    idmap_clear(&votes);
    for (size_t i = 0; i < PAGE; i++)
        g_slist_free(by_remainder[i]);
    return best;
}

static int locate_address(const void *key, const void *element)
{
    const struct symbol *symbol = element;
    uint64_t address = *(const uint64_t *)key;
    return address < symbol->address ? -1 : address - symbol->address >= symbol->size;
}

static bool is_from_file(const struct executable *executable, const struct symbol *symbol,
                         const char *file)
{
    Dwfl_Line *line = dwfl_module_getsrc(executable->module, symbol->address);
    const char *source = line ? dwfl_lineinfo(line, NULL, NULL, NULL, NULL, NULL) : NULL;
    g_autofree char *wanted = g_path_get_basename(file);
    g_autofree char *found = source ? g_path_get_basename(source) : NULL;
    return g_strcmp0(found, wanted) == 0;
}

static const struct symbol *find_by_name(const struct executable *executable,
                                         const struct definitions *definitions,
                                         const struct function *function)
{
    const char *name = function->mangled ? function->mangled : function->name;
    g_autofree char *demangled = signature_demangle(name);
    const struct symbol *symbol =
        g_hash_table_lookup(executable->by_name, demangled ? demangled : name);
    if (!symbol || !symbol->namesake)
        return symbol;
    /* Only the source tells static functions of one name apart.  */
    for (; symbol && function->source != NO_INDEX; symbol = symbol->namesake)
        if (is_from_file(executable, symbol, definitions->source_lines[function->source].file))
            return symbol;
    return NULL;
}

const struct symbol **executable_find_symbols(const struct executable *executable,
                                              const struct definitions *definitions)
{
    const struct symbol **symbols = g_new0(const struct symbol *, definitions->function_count);
    uint64_t offset = find_offset(executable->symbols, definitions), address = 0;
    for (uint32_t i = 0; i < definitions->function_count; i++) {
        if (executable_is_address(definitions->functions[i].name, &address)) {
            address -= offset;
            symbols[i] = bsearch(&address, executable->symbols->data, executable->symbols->len,
                                 sizeof(struct symbol), locate_address);
        } else {
            symbols[i] = find_by_name(executable, definitions, &definitions->functions[i]);
        }
    }
    return symbols;
}

char **executable_disassemble(const struct executable *executable, const struct symbol *symbol,
                              GError **error)
{
    g_autofree char *start = g_strdup_printf("--start-address=%#" PRIx64, symbol->address);
    g_autofree char *stop =
        g_strdup_printf("--stop-address=%#" PRIx64, symbol->address + symbol->size);
    const char *argv[] = {"objdump",    "--disassemble",      "--line-numbers",
                          "--demangle", "--no-show-raw-insn", start,
                          stop,         executable->path,     NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    /* Or objdump may go to the network for debugging information.  */
    environment = g_environ_unsetenv(environment, "DEBUGINFOD_URLS");
    g_autofree char *output = NULL, *complaint = NULL;
    g_autoptr(GError) failure = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                      &complaint, &status, &failure))
        fail(error, _("%s: reading it needs %s, of GNU binutils: %s"), executable->path, argv[0],
             failure->message);
    else if (status != 0)
        fail(error, _("%s: cannot be read as a program: %s"), executable->path,
             g_strstrip(complaint));
    else
        return g_strsplit(output, "\n", -1);
    return NULL;
}
