package probe_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"holdup/internal/format/spec"
	"holdup/internal/testenv"
)

// cuptiHeaders calls a test with the directory of each version's headers.
func cuptiHeaders(t *testing.T, test func(t *testing.T, include string)) {
	t.Helper()
	if runtime.GOARCH != "amd64" {
		t.Skip("`make deps` installs CUPTI's headers only on x86-64")
	}
	for _, version := range []string{"12.2", "12.9", "13.2"} {
		t.Run(version, func(t *testing.T) {
			test(t, filepath.Join(testenv.Conda(t, "cupti-"+version), "targets/x86_64-linux/include"))
		})
	}
}

func headerText(t *testing.T, include, pattern string) (text string) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(include, pattern)) // the patterns are valid
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text += string(content)
	}
	return text
}

// Each version's headers keep the records of those before. Those that CUDA 11 gave are among the ones checked.
func TestCUPTIInterfaceIsNVIDIAs(t *testing.T) {
	cuptiHeaders(t, func(t *testing.T, include string) {
		headers := headerText(t, include, "cupti_activity*.h")
		var records []string
		for macro, names := range map[string]string{
			"KERNEL": `Kernel(?:[4-9]|\d\d)`, "COPY": `Memcpy[3-9]`, "PEER_COPY": `MemcpyPtoP[2-9]`, "SET": `Memset[2-9]`,
			"EVENT": `CudaEvent\d?`, "WAIT": `Synchronization\d?`,
		} {
			found := regexp.MustCompile(`\} (CUpti_Activity`+names+`);`).FindAllStringSubmatch(headers, -1)
			if len(found) == 0 {
				t.Fatalf("the headers have no %s", names)
			}
			for _, match := range found {
				records = append(records, fmt.Sprintf("%s(%s)", macro, match[1]))
			}
		}
		t.Log(records)
		said, err := exec.Command(testenv.Tool(t, "g++", "g++"), "-std=c++17", "-fsyntax-only", "-w", "-I.", "-isystem", include,
			"-DRECORDS="+strings.Join(records, " "), "testdata/programs/cuda_interface.cc").CombinedOutput()
		if err != nil {
			t.Errorf("%v\n%s", err, said)
		}
	})
}

// Every function that CUPTI can tell of is either as these patterns say, or has no role.
func TestCUDAFunctionsHaveTheirRoles(t *testing.T) {
	const beginsCapture, endsCapture, resetsDevice, queries = 16, 17, 18, 19
	patterns := map[spec.GPUAction]string{
		spec.GPULaunch:      `Launch(Kernel(ExC?)?|CooperativeKernel|Grid(Async)?)?`,
		spec.GPULaunchGraph: `GraphLaunch(WithArguments)?|LaunchCooperativeKernelMultiDevice`,
		spec.GPUTransfer:    `Mem(cpy|set)[[:alnum:]]*`,
		spec.GPURecordEvent: `EventRecord(WithFlags)?`,
		spec.GPUStreamWait:  `StreamWaitEvent`,
		spec.GPUSynchronize: `[[:alpha:]]+Synchronize`,
		spec.GPUManage: `Malloc(3D|3DArray|Array|Host|Managed|MipmappedArray|Pitch)?|Free(Array|Host|MipmappedArray)?|(Mem)?Host(Alloc|Register|Unregister)|` +
			`MemAlloc(Host|Managed|Pitch)?|MemFree(Host)?|MemUnmap|ArrayDestroy|ModuleUnload|CtxDestroy|DevicePrimaryCtxReset`,
		beginsCapture: `StreamBeginCapture(To[[:alpha:]]+)?`, endsCapture: `StreamEndCapture(ToCig)?`, resetsDevice: `DeviceReset`,
		queries: `(Event|Stream)Query`,
	}
	roles := filepath.Join(t.TempDir(), "roles")
	if said, err := exec.Command(testenv.Tool(t, "gcc", "gcc"), "-I.", "-o", roles, "testdata/programs/cuda_roles.c").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	cuptiHeaders(t, func(t *testing.T, include string) {
		var names []string
		for _, match := range regexp.MustCompile(`TRACE_CBID_(_*cu\w+)`).FindAllStringSubmatch(headerText(t, include, "cupti_*_cbid.h"), -1) {
			names = append(names, match[1])
		}
		printed, err := exec.Command(roles, names...).Output()
		if err != nil || len(names) < 1000 {
			t.Fatalf("%v, with %d names", err, len(names))
		}
		got := strings.Fields(string(printed))
		for role, pattern := range patterns {
			expected := regexp.MustCompile(`^_*cu(da)?(` + pattern + `)(_|$)`)
			for i, name := range names {
				if expected.MatchString(name) != (got[i] == strconv.Itoa(int(role))) {
					t.Errorf("%s has the role %s, and the pattern of role %d disagrees", name, got[i], role)
				}
			}
		}
	})
}
