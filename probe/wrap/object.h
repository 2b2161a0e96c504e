/* A loaded file's dynamic tables, and writing to them. */
#pragma once
#include "core/slot.h"
#include "plan.h"

struct relocation_table {
  const ElfW(Rela) * entries;
  size_t size;
};

struct object {
  struct module module;
  const char *path, *strings;
  struct library_names names;
  ElfW(Sym) * symbols;
  size_t symbol_count;
  struct relocation_table calls, data;
  uintptr_t open_page; /* writable for the moment */
  int protection;      /* to give back to it */
};

struct object object_of(const struct dl_phdr_info *info);

/* Makes the page of an address writable, until the next call or object_close. */
bool object_open(struct object *object, const void *address);
void object_close(struct object *object);
