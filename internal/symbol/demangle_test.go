package symbol

import "testing"

func TestSourceName(t *testing.T) {
	for symbol, want := range map[string]string{
		"read@@GLIBC_2.2.5":            "read",
		"work.part.0.constprop.1.cold": "work",
		"work.lto_priv.0":              "work",
		"work.llvm.123":                "work",
		"work._omp_fn.0":               "work",
		"work.omp_outlined_debug__.2":  "work",
		".omp_outlined._debug__.3":     ".omp_outlined.",
		"runtime.main":                 "runtime.main",
		"__mesh_MOD_refine._omp_fn.1":  "mesh::refine",
		"_Z":                           "_Z",
		"_Rate":                        "_Rate",
		"_Z3maxIiET_S0_S0_.isra.0":     "max",
		"_ZN2ns4nameB5cxx11Ev":         "ns::name",
		"_ZN1AIiED2Ev":                 "A::~A",
		"_ZNK1AclEv":                   "A::operator()",
		"_ZN1AlsIiEEvT_":               "A::operator<<",
		"_ZThn8_N1A3runEv":             "A::run",
		"_ZZNK1A3runEiENKUliE0_clEi":   "A::run::{lambda}",
		"_ZZ4mainENK3$_0clEv":          "main::{lambda}",
		"_ZGVZ4mainE4once":             "guard variable for main::once",
		"_ZNSt6vectorIiSaIiEE5clearEv": "std::vector::clear",
		"_RNvMNtCs1_3app5storeNtB2_5Cache3get.llvm.1":                                  "app::store::Cache::get",
		"_RINvCs1_3app5applyhE":                                                        "app::apply",
		"_ZN3app4main28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE.llvm.1":        "app::main::{closure}",
		"_ZN4core3ptr42drop_in_place$LT$alloc..string..String$GT$17h0123456789abcdefE": "core::ptr::drop_in_place",
	} {
		expect(t, want, sourceName(symbol))
	}
}

func TestWithoutGenerics(t *testing.T) {
	for name, want := range map[string]string{
		"a::f::<fn() -> Vec<u8>>::g":      "a::f::g",
		"<a::B<C<D>> as e::F<G>>::h":      "<a::B as e::F>::h",
		"core::ptr::<impl *mut T>::write": "core::ptr::<impl *mut T>::write",
	} {
		expect(t, want, withoutGenerics(name))
	}
}
