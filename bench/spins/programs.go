package main

// inputs makes the files that the programs read.
const inputs = `
awk 'BEGIN { for (srand(1); n++ < 600000;) printf "%x %x word%d %f\n", rand() * rand() * 4096, n, rand() * 999, rand() }' >text
awk 'BEGIN { for (; n++ < 150;) printf "int f%d(int *a, int n) { int s = 0; for (int j = 0; j < n; j++) s += s & %d ? a[j] : a[n - j] * 3; return s; }\n", n, n }' >code.c
printf '%s\n' '#include <regex>' 'bool f(const char *s) { return std::regex_match(s, std::regex("a+")); }' >code.cc
awk 'BEGIN { for (; n++ < 60;) printf "pub fn f%d(a: &mut Vec<(u32, [u8; %d])>) { a.sort_by_key(|x| x.0); }\n", n, n }' >code.rs
echo 'class Maps { public static void main(String[] a) { var m = new java.util.TreeMap<String, Integer>(); for (int i = 0; i < 2000000; i++) m.merge("k" + i % 50021, 1, Integer::sum); } }' >Maps.java
`

// Each program's script works for a second or two.
var programs = []struct{ name, packages, script string }{
	{"gzip", "gzip", `gzip -6 <text | gzip -d`},
	{"pigz", "pigz", `pigz -p 2 <text`},
	{"bzip2", "bzip2", `bzip2 <text | bzip2 -d`},
	{"xz", "xz-utils", `xz -1 -T 2 <text | xz -d`},
	{"zstd", "zstd", `zstd -12 -T2 <text | zstd -d`},
	{"sort", "coreutils", `sort --parallel 2 -k 3 text; sort -g -k 4 text`},
	{"grep and sed", "grep sed", `grep -cE '([0-9a-f])\1.*word9' text; sed -E 's/([a-f]+) ([0-9]+)/\2 \1/' text`},
	{"awk", "mawk", `for i in 1 2 3; do mawk '{ n[$1 $3] += $4 } END { for (k in n) print k, n[k] }' text; done`},
	{"jq", "jq", `head -n 200000 text | jq -Rn '[inputs | split(" ")] | group_by(.[2]) | map(length)'`},
	{"git", "git", `sed '0~7s/word/term/' text >other; git diff --no-index --patience text other || git diff --no-index --stat text other || true`},
	{"OpenSSL", "openssl", `openssl speed -seconds 1 rsa2048`},
	{"SQLite", "sqlite3", `sqlite3 -separator ' ' :memory: 'create table t (a, b, c, d)' '.import text t' 'create index i on t (c)' 'select a, sum(d) from t group by a'`},
	{"Python", "python3", `python3 -c 'import collections, difflib; w = open("text").read().split(); collections.Counter(w); sorted(w); difflib.SequenceMatcher(None, w[:9000], w[50:9050]).ratio()'`},
	{"Perl", "perl", `perl -ne '$n{$_}++ for /(\w+)/g; END { print for sort keys %n }' text`},
	{"Node", "nodejs", `node -e 'const w = fs.readFileSync("text", "utf8").split(/\s/); JSON.parse(JSON.stringify([...new Set(w)].sort()))'`},
	{"JVM", "default-jdk-headless", `java -XX:+UseSerialGC Maps.java`},
	{"GCC", "g++", `/usr/bin/g++ -O1 -c code.cc`},
	{"clang", "clang", `/usr/bin/clang -O3 -c code.c; /usr/bin/clang++ -fsyntax-only code.cc`},
	{"rustc", "rustc", `rustc -O --crate-type lib code.rs`},
	{"objdump", "binutils", `objdump -dC "$(/usr/bin/gcc -print-file-name=libstdc++.so)" "$(/usr/bin/gcc -print-file-name=libc.so.6)"`},
	{"GraphicsMagick", "graphicsmagick", `OMP_NUM_THREADS=2 gm convert -size 1500x1500 plasma: -median 1 -rotate 7 -resize 50% png:-`},
	{"LAMMPS", "lammps lammps-examples", `OMPI_MCA_ess_singleton_isolated=1 lmp -in /usr/share/lammps/examples/melt/in.melt -log none`},
}
