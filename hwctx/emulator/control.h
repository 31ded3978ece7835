/* What tests can ask of the emulator, beyond the Driver API. Look these up by name in libcuda.so.1. */
#pragma once

/* Takes the same KEY=VALUE:KEY=VALUE text as the CUVF_EMULATOR environment variable. */
typedef void EmulatorConfigure(const char *settings);
#define EMULATOR_CONFIGURE "cuvf_emulator_configure"

/* How often a driver call, named by its symbol, has been made. Also "objects" (streams, allocations and so on, alive
 * now), "pinned" (bytes, now), "steps" (of its own bookkeeping) and "injected" (whether the chosen call has failed
 * yet). For a kernel's name, whether the last launch was of that. */
typedef long EmulatorCount(const char *what);
#define EMULATOR_COUNT "cuvf_emulator_count"
