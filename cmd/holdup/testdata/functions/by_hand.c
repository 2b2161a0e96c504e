/* Calls the hooks as IBM's and Cray's compilers do. */
void __func_trace_enter(const char *, const char *, int, void **),
    __func_trace_exit(const char *, const char *, int, void **);
void __pat_tp_func_entry(void *, void *), __pat_tp_func_return(void *, void *);

#define XL(hook) hook(__func__, __FILE__, __LINE__, &own)
static void *own;

__attribute__((noinline)) static void cray(void) {
  __pat_tp_func_entry(cray, __builtin_return_address(0));
  __pat_tp_func_return(cray, __builtin_return_address(0));
}

__attribute__((noinline)) static void xl(void) { XL(__func_trace_enter), cray(), XL(__func_trace_exit); }

int main(void) { return XL(__func_trace_enter), xl(), xl(), XL(__func_trace_exit), 0; }
