#include "extrae_user_events.h"
