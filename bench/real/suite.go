package main

// program is one entry of the suite. Its script is programs/NAME.sh, and programs/run.sh says what that must define.
type program struct {
	name, about string
	// packages are the Debian packages that it needs.
	packages string
	// cause is a pattern for the report's leading cause, written as "kind name module: note". A program without one is
	// healthy: it has no fix, and little may be lost.
	cause string
	// change has the flags that tell `holdup whatif` of the fix. Without any, the prediction is what the report says that
	// fixing the causes which match would save.
	change string
	// polls names the MPI test that the program works between, if that is what it is here for. It has no fix. Its calls must
	// be counted in their millions, and its own code must lead the profile.
	polls string
	// width is the most cores that the report may count on a large host.
	width int
	// wastes says that the cause is wasted CPU time, whose predicted saving is held to a ratio.
	wastes bool
}

var suite = []program{
	{name: "postgres", about: "PostgreSQL, 4 clients on one row", packages: "postgresql", cause: `^poll .*took turns.*ProcSleep`, width: 4},
	{name: "rocksdb", about: "RocksDB, writes stalled by zlib", packages: "rocksdb-tools", cause: `libz\.so`, change: "--cut libz.so.1=100%", width: 4},
	{name: "proxy", about: "nginx before a back end that compresses", packages: "nginx-light apache2-utils", cause: `libz\.so`, change: "--cut libz.so.1=100%", width: 2},
	{name: "sqlite", about: "SQLite, 2 writers with a query in the transaction", packages: "sqlite3", cause: `^file-lock .* libsqlite3`, width: 2},
	{name: "sqlite-memstatus", about: "SQLite, 32 threads with memory statistics", packages: "libsqlite3-dev", cause: `^(contention|mutex) sqlite3`, width: 32, wastes: true},
	{name: "magick", about: "GraphicsMagick, a new image in each step", packages: "graphicsmagick", cause: `^page-faults `, width: 2, wastes: true},
	{name: "queens-gcc", about: "A search with a task for each node, GCC", cause: `^runtime place`, width: 2, wastes: true},
	{name: "queens-clang", about: "The same, clang", packages: "clang libomp-dev", cause: `^runtime place`, width: 2, wastes: true},
	{name: "ninja", about: "ninja, the long step last", packages: "ninja-build xz-utils", cause: `liblzma|xz`, width: 2},
	{name: "pool", about: "`multiprocessing.Pool`, the long task last", packages: "python3", cause: `count_primes`, width: 2},
	{name: "gil", about: "Pygments in 2 threads", packages: "python3-pygments", cause: `^gil highlight_file`, change: "--no-lock gil", width: 2},
	{name: "loader", about: "NumPy, starved by a loader that uses Pillow", packages: "python3-numpy python3-pil", cause: `^queue decode_image`, change: "--cut decode_image=90%", width: 2},
	{name: "logins", about: "asyncio, with bcrypt under SQLite's lock", packages: "python3-bcrypt", cause: `^lock check_password`, width: 2},
	{name: "jvm-monitor", about: "JVM, 2 threads on one monitor", packages: "default-jdk-headless", cause: `^mutex \S*(mix|rebuildIndex)`, width: 3},
	{name: "gromacs", about: "GROMACS, a PME rank that spins", packages: "gromacs", cause: `^spin nbnxm_kernel`, change: "--cut nonbonded_verlet_t::dispatchNonbondedKernel=50%", width: 2},
	{name: "hpcc", about: "HPCC, with RandomAccess's polls", packages: "hpcc openmpi-bin", polls: "MPI_Testany", width: 2},
	{name: "jvm", about: "JVM, 2 threads without it", packages: "default-jdk-headless", width: 3},
	{name: "node", about: "Node, one busy thread", packages: "nodejs", width: 1},
	{name: "numpy", about: "Python beside 15 unused OpenBLAS threads", packages: "python3-numpy libopenblas0-pthread", width: 1},
}
