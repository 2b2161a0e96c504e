package symbol

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"strconv"
	"strings"

	"holdup/internal/format"
)

// readPerfMap reads lines of a start and a size in hex, and a name. It skips any other line.
func readPerfMap(in io.Reader, visit func(generatedFunction)) {
	hex := func(text string) (uint64, error) { return strconv.ParseUint(strings.TrimPrefix(text, "0x"), 16, 64) }
	for lines := bufio.NewReaderSize(in, format.MaxText); ; {
		line, isCut, err := lines.ReadLine()
		if err != nil {
			return
		}
		words := strings.SplitN(string(line), " ", 3)
		for isCut {
			_, isCut, _ = lines.ReadLine() // an error shows again in the next round
		}
		if len(words) < 3 || words[2] == "" {
			continue
		}
		start, startErr := hex(words[0])
		size, sizeErr := hex(words[1])
		if startErr == nil && sizeErr == nil {
			visit(generatedFunction{start, size, words[2]})
		}
	}
}

// readJitdump reads the records of loaded code from a file in perf's jitdump format, as far as it is whole.
func readJitdump(in io.Reader, visit func(generatedFunction)) {
	const magic, codeLoad = 0x4A695444, 0
	var header struct{ Magic, Version, Size uint32 }
	var record struct {
		ID, Size uint32
		Time     uint64
	}
	var load struct {
		PID, TID                      uint32
		Mapped, Address, Size, Number uint64
	}
	file := bufio.NewReaderSize(in, format.MaxText)
	if binary.Read(file, binary.NativeEndian, &header) != nil || header.Magic != magic {
		return
	}
	for rest := int(header.Size) - binary.Size(header); ; {
		if _, err := file.Discard(rest); err != nil || binary.Read(file, binary.NativeEndian, &record) != nil {
			return
		}
		rest = int(record.Size) - binary.Size(record)
		if record.ID == codeLoad && rest > binary.Size(load) && binary.Read(file, binary.NativeEndian, &load) == nil {
			rest -= binary.Size(load)
			text, _ := file.Peek(min(rest, format.MaxText)) // the name, and then the code
			if name, _, whole := bytes.Cut(text, []byte{0}); whole && len(name) > 0 {
				visit(generatedFunction{load.Address, load.Size, string(name)})
			}
		}
	}
}

// Interpreted stands for the methods that a JVM or V8 has not compiled yet. Their maps name only the interpreter.
const Interpreted = "<interpreted code>"

// stubPrefix marks generated code that belongs to the runtime.
const stubPrefix = "<stub> "

var (
	// As in "long app.Index.rebuild(long, int)".
	javaMethod = lazily(`^[\w.$\[\]]+ ([^ (]+\.[^ (]+)\(.*\)$`)
	// As in "JS:*rebuild /app/index.js:41:17". The sign tells the compiler.
	v8Function = lazily(`^(?:JS|LazyCompile|Function|InterpretedFunction|Script|Eval):[~^+*]?'?(.*?) ?(\S+?):(\d+)(?::\d+)?$`)
	// As in "julia_rebuild_1234".
	juliaFunction = lazily(`^(?:julia|japi\d)_(.+)_\d+$`)
	runtimeStub   = anyOf(`^`, ``,
		`(Builtin|Stub|Handler|BytecodeHandler|RegExp):`, `py::`, `(jfptr|jlcapi|jlplt)_`,
		`StubRoutines|I2C/C2I|MethodHandles|InlineCacheBuffer|\w*Blob$|[iv]table |\w+_Java$|\w+ Runtime1 stub$|(resolve|wrong_method|ic_miss)_`)
)

// generatedFrame turns a runtime's name for a function into the one that its programmer knows.
func generatedFrame(name string) Frame {
	if found := javaMethod().FindStringSubmatch(name); found != nil {
		return Frame{Function: found[1]}
	}
	if found := v8Function().FindStringSubmatch(name); found != nil {
		line, _ := strconv.Atoi(found[3])
		if found[1] == "" {
			found[1] = "<anonymous>"
		}
		return Frame{found[1], strings.TrimPrefix(found[2], "file://"), line}
	}
	if found := juliaFunction().FindStringSubmatch(name); found != nil {
		return Frame{Function: found[1]}
	}
	switch {
	case name == "Interpreter":
		name = Interpreted
	case runtimeStub().MatchString(name):
		name = stubPrefix + name
	}
	return Frame{Function: name}
}

var javaLibrary = anyOf(`^`, `\.`, `java`, `javax`, `jdk`, `sun`)

// isGeneratedSystem reports whether a frame in no module is a stub, or in Java's or Node's own library.
func isGeneratedSystem(function, file string) bool {
	return strings.HasPrefix(function, stubPrefix) || strings.HasPrefix(file, "node:") || javaLibrary().MatchString(function)
}

// PerfMapAdvice returns how to make the JIT compiler in a module name its code, or "" if the module has none.
func PerfMapAdvice(module string) string {
	switch name := LibraryName(module); name {
	case "libjvm":
		return "run java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit -XX:+PreserveFramePointer"
	case "node", "nodejs", "libnode":
		return "run node with --perf-basic-prof --interpreted-frames-native-stack"
	case "libjulia", "libjulia-internal":
		return "run julia with ENABLE_JITPROFILING=1 in its environment"
	}
	return ""
}
