package launcher

import (
	"path/filepath"
	"slices"
	"strings"

	"holdup/probe"
)

// Holdup is how holdup was called, and what a container needs of it.
type Holdup struct {
	// Words are its command up to the program, as in `holdup record -o DIR`.
	Words []string
	// Binary and Directory, the current one, are absolute.
	Binary, Directory string
	// Probe returns the probe's library, or "".
	Probe func() string
}

// mountPoint is where a container gets the binary, with the probe beside it.
const mountPoint = "/opt/holdup/"

// Inside recognises a command whose program would run out of the probe's reach. It says where that
// is, and returns the command with holdup next to the program. For any other it returns "" and nil.
func Inside(command []string, holdup Holdup, env Environment) (where string, better []string) {
	name, _, _ := strings.Cut(filepath.Base(command[0]), ".") // as in mpirun.mpich
	words := command[1:]
	switch {
	case among("mpirun mpiexec orterun prterun oshrun mpirun_rsh", name) && leavesHost(words, env):
		return "on other hosts", holdup.inEachSection(command, mpirunSyntax, env)
	case among("srun aprun jsrun", name) && srunSyntax.operand(words) < len(words):
		return "through the batch system", holdup.inEachSection(command, srunSyntax, env)
	case name == "flux" && len(words) > 1 && words[0] == "run":
		return "through the batch system", slices.Insert(holdup.inEachSection(words, srunSyntax, env), 0, command[0])
	case among("docker podman nerdctl", name):
		better = holdup.inDocker(command)
	case among("apptainer singularity", name):
		better = holdup.inApptainer(command)
	}
	if better == nil {
		return "", nil
	}
	return "in a container", better
}

func (h Holdup) inEachSection(command []string, options syntax, env Environment) []string {
	better := []string{command[0]}
	for _, section := range sections(command[1:]) {
		at := options.operand(section)
		var inner []string
		if at < len(section) {
			_, inner = Inside(section[at:], h, env)
		}
		if inner == nil {
			inner = h.around(h.Words[0], section[at:])
		}
		better = slices.Concat(better, section[:at], inner, []string{":"})
	}
	return better[:len(better)-1]
}

func (h Holdup) around(binary string, program []string) []string {
	if len(program) == 0 {
		program = []string{"PROGRAM"}
	}
	return slices.Concat([]string{binary}, h.Words[1:], []string{"--"}, program)
}

func (h Holdup) mounts(option string) []string {
	words := []string{option, h.Binary + ":" + mountPoint + "holdup:ro"}
	if library := h.Probe(); library != "" {
		words = append(words, option, library+":"+mountPoint+probe.Library+":ro")
	}
	return words
}

// split cuts a runtime's command into its start up to the verb, the options with the image, and the program.
func split(command []string, options syntax) (start, image, program []string) {
	verb := 1 + options.operand(command[1:])
	if verb < len(command) && command[verb] == "container" {
		verb++
	}
	if verb >= len(command) {
		return nil, nil, nil
	}
	end := verb + 2 + options.operand(command[verb+1:])
	if end > len(command) {
		return nil, nil, nil
	}
	return slices.Clone(command[:verb+1]), command[verb+1 : end], command[end:]
}

func (h Holdup) inDocker(command []string) []string {
	start, image, program := split(command, dockerSyntax)
	switch {
	case start == nil:
	case start[len(start)-1] == "exec":
		return slices.Concat(start, image, h.around("holdup", program)) // nothing can be mounted now
	case start[len(start)-1] == "run":
		// The trace must outlive the container.
		h.Words = withOutputIn(h.Words, h.Directory)
		return slices.Concat(start, h.mounts("-v"), []string{"-v", h.Directory + ":" + h.Directory}, image, h.around(mountPoint+"holdup", program))
	}
	return nil
}

func withOutputIn(words []string, dir string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		for _, option := range []string{"--output=", "-o=", "-o"} {
			path, joined := strings.CutPrefix(word, option)
			if (word == "-o" || word == "--output") && i+1 < len(words) {
				words[i+1] = within(dir, words[i+1])
				return words
			} else if joined {
				words[i] = option + within(dir, path)
				return words
			}
		}
	}
	return append(words, "-o", filepath.Join(dir, "container.trace"))
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (h Holdup) inApptainer(command []string) []string {
	start, image, program := split(command, apptainerSyntax)
	if start == nil || !among("run exec", start[len(start)-1]) {
		return nil
	}
	if verb := &start[len(start)-1]; *verb == "run" {
		*verb, program = "exec", slices.Concat([]string{"/.singularity.d/runscript"}, program)
	}
	return slices.Concat(start, h.mounts("--bind"), image, h.around(mountPoint+"holdup", program))
}
