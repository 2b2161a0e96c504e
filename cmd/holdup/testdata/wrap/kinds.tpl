BEGIN_MODULE
NAME kinds
DESC "every action"
LANGUAGE C
ID 99

BEGIN_INCLUDE
#include "kinds.h"
END_INCLUDE

BEGIN_LDFLAGS
-lkinds
END_LDFLAGS

# Alone, a prototype is a state.
int kind_chosen(void)

struct pair kind_pair(struct pair pair,
                      int more)
BEGIN
 EVENT("before")
 ADD_VAR("jobs", more * KILO)
 RECORD_STATE("pairing")
 SUB_VAR("jobs", 1)
END

long kind_integers(long a, long b, long c, long d, long e, long f, long g, signed char h)
BEGIN
 PUSH_STATE("adding")
 CALL_FUNC
 POP_STATE
 SET_VAR("sign", ret < 0 ? -1 : 1)
END
END_MODULE
