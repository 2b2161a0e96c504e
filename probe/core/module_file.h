/* The files of modules. Names are read from them after the run, by when they may have been rebuilt or deleted. */
#pragma once
#include "module.h"

/* What tells one build of a file from the next, if it has no build id. */
struct file_version {
  uint64_t size, modified_nanos;
};

/* The version that a module was loaded from. It is zero if the module has a build id, or no file. */
struct file_version module_file_version(const struct module *module, const char *path);
