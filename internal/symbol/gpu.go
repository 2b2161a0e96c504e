package symbol

import (
	"strconv"
	"strings"
)

// KernelName turns a GPU kernel's symbol into its name in the source, without parameters and template arguments.
func KernelName(symbol string) string { return sourceName(symbol) }

var communicationKernel = anyOf(`^`, ``, `nccl(Dev|Sym\w*)?Kernel`, `ncclSymk?DevKernel`)

// IsCommunicationKernel reports whether a kernel is one of NCCL's, which spin until the other ranks have come.
func IsCommunicationKernel(name string) bool { return communicationKernel().MatchString(name) }

// launchStub begins the name of the function that nvcc writes to launch a kernel. The kernel's mangled name follows.
const launchStub = "__device_stub_"

// IsLaunchStub reports whether a function is nvcc's code for launching a kernel.
func IsLaunchStub(function string) bool { return strings.Contains(function, launchStub) }

// IsStubOf reports whether a launch stub is that of a kernel. On the host, a kernel's name is a function that only calls its stub.
func IsStubOf(stub, kernel string) bool {
	name := kernel[strings.LastIndexByte(kernel, ':')+1:]
	return strings.Contains(stub, strconv.Itoa(len(name))+name) || strings.HasSuffix(stub, launchStub+name)
}
