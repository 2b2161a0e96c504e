/* The version of Extrae whose API this is. */
#ifndef HOLDUP_EXTRAE_VERSION_H
#define HOLDUP_EXTRAE_VERSION_H

#define EXTRAE_VERSION_NUMBER(major, minor, revision) ((major) << 16 | (minor) << 8 | (revision))
#define EXTRAE_VERSION_MAJOR(version) ((version) >> 16 & 0xff)
#define EXTRAE_VERSION_MINOR(version) ((version) >> 8 & 0xff)
#define EXTRAE_VERSION_REVISION(version) ((version) % 0x100)
#define EXTRAE_VERSION EXTRAE_VERSION_NUMBER(5, 1, 2)

#endif
