#include "function.h"
#include "core/text.h"

/* It holds no pointers, so that programs without MPI have nothing to relocate. */
static const struct {
  char name[MPI_NAME_SIZE - sizeof "PMPI__c"], arguments[MPI_MOST_ARGUMENTS + 1];
  uint8_t sort, rule;
  bool extension;
} rows[] = {
#define MPI(name, sort, rule, arguments) {#name, arguments, SORT_##sort, RULE_##rule, false},
#define MPIX(name, sort, rule, arguments) {#name, arguments, SORT_##sort, RULE_##rule, true},
#define MPI_AND_LARGE MPI
#include "functions.def"
};

struct mpi_function mpi_functions[COUNT(rows) * ENTRIES_PER_ROW];
_Static_assert(COUNT(mpi_functions) <= MPI_MOST_ENTRIES, "raise MPI_MOST_ENTRIES");

uint32_t mpi_count_entries(void) { return COUNT(mpi_functions); }

void mpi_describe(uint32_t entry) {
  struct mpi_function *function = &mpi_functions[entry];
  struct text arguments = text_of(rows[entry / ENTRIES_PER_ROW].arguments);
  /* Threads that race here store the same values. */
  for (size_t letter = 0; letter < COUNT(function->places); letter++) {
    int place = (int)arguments.size - 1;
    while (place >= 0 && arguments.bytes[place] != (char)('A' + letter)) place--;
    function->places[letter] = (int8_t)place;
  }
  function->sort = rows[entry / ENTRIES_PER_ROW].sort;
  function->rule = rows[entry / ENTRIES_PER_ROW].rule;
  function->arity = arguments.size;
  function->large = entry & ENTRY_LARGE;
  __atomic_store_n(&function->ready, true, __ATOMIC_RELEASE);
}

void mpi_spell(uint32_t entry, char name[MPI_NAME_SIZE]) {
  struct builder out = builder_on(name, MPI_NAME_SIZE);
  append(&out, entry & ENTRY_PROFILING ? "PMPI" : "MPI");
  append(&out, rows[entry / ENTRIES_PER_ROW].extension ? "X_" : "_");
  append(&out, rows[entry / ENTRIES_PER_ROW].name);
  append(&out, entry & ENTRY_LARGE ? "_c" : "");
}

void mpi_forget_names(void) {
  for (size_t entry = 0; entry < COUNT(mpi_functions); entry++) mpi_functions[entry].name = 0;
}
