// Package doctor tries out what a recording needs from this machine.
package doctor

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"holdup/internal/record/probebuild"
)

// Verdict says how much a finding matters.
type Verdict int

// With a Warning, recordings work less well. With a Failure, they do not work.
const (
	OK Verdict = iota
	Warning
	Failure
)

func (v Verdict) String() string { return [...]string{"ok", "warn", "FAIL"}[v] }

// Finding is the outcome of one check.
type Finding struct {
	Verdict Verdict
	Topic   string
	// Text says what was found and, unless all is well, the remedy.
	Text string
}

func finding(verdict Verdict, topic, text string, args ...any) Finding {
	return Finding{verdict, topic, fmt.Sprintf(text, args...)}
}

// Examine runs every check.
func Examine(notices io.Writer) []Finding {
	library, err := probebuild.Library(notices)
	findings := []Finding{checkCompiler(err == nil)}
	if err != nil {
		findings = append(findings, finding(Failure, "probe", "%v", err))
	} else {
		findings = append(findings, finding(OK, "probe", "%s", library))
		findings = append(findings, checkRecording(notices)...)
		findings = append(findings, checkGPU(notices))
	}
	return append(findings, checkClock(), checkCores(), checkDisk(), checkDebuginfod())
}

func checkCompiler(haveProbe bool) Finding {
	compiler, err := probebuild.FindCompiler()
	if err == nil {
		err = tryCompiler(compiler)
	}
	switch {
	case err == nil:
		return finding(OK, "compiler", "%s", compiler)
	case haveProbe:
		return finding(Warning, "compiler", "the probe is built, but `holdup demo` needs a compiler; %v", err)
	}
	return finding(Failure, "compiler", "%v", err)
}

func tryCompiler(compiler probebuild.Compiler) error {
	const program = "#include <pthread.h>\nint main(void) { return !pthread_self(); }\n"
	dir, err := probebuild.Scratch()
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	return compileTrial(compiler, dir, program, "-pthread")
}

// trial is the name of the program that compileTrial makes.
const trial = "trial"

func compileTrial(compiler probebuild.Compiler, dir, source, library string) error {
	if err := os.WriteFile(filepath.Join(dir, trial+".c"), []byte(source), 0o600); err != nil {
		return err
	}
	return compiler.Run(dir, "-o", trial, trial+".c", library)
}
