package symbol

import "testing"

func TestIsGPURuntime(t *testing.T) {
	for module, want := range map[string]bool{
		"libcuda.so.1": true, "libcuda.so.550.54.14": true, "libcudart-9335f6a2.so.12": true, "libamdhip64.so.6": true,
		"libhsa-runtime64.so.1": true, "libcudata.so": false, "libicudata.so.72": false, "cuda_app": false,
	} {
		if IsGPURuntime(module) != want {
			t.Errorf("IsGPURuntime(%q) = %v", module, !want)
		}
	}
}

func TestIsPython(t *testing.T) {
	for frame, want := range map[[2]string]bool{
		{"python3.11", "main"}: true, {"python3.13t", "main"}: true, {"libpython3.12.so.1.0", "take_gil"}: true,
		{"blender", "_PyEval_EvalFrameDefault"}: true, {"python_like", "main"}: false,
	} {
		if IsPython(frame[0], frame[1]) != want {
			t.Errorf("IsPython(%q) = %v", frame, !want)
		}
	}
}

func TestIsInterpreterLock(t *testing.T) {
	for variable, want := range map[string]bool{
		"_PyRuntime+0x188": true, "_PyRuntime.ceval.gil.cond": true, "gil_cond": true,
		"": false, "_PyRuntimeCopy": false, "vigil_cond": false,
	} {
		if IsInterpreterLock(variable) != want {
			t.Errorf("IsInterpreterLock(%q) = %v", variable, !want)
		}
	}
}
