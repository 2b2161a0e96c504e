/* The types of Extrae's API. */
#ifndef HOLDUP_EXTRAE_TYPES_H
#define HOLDUP_EXTRAE_TYPES_H

typedef unsigned extrae_type_t;
__extension__ typedef unsigned long long extrae_value_t;
typedef unsigned extrae_comm_tag_t;
typedef unsigned extrae_comm_partner_t;
__extension__ typedef long long extrae_comm_id_t;

typedef enum extrae_INIT_TYPE {
  EXTRAE_NOT_INITIALIZED,
  EXTRAE_INITIALIZED_EXTRAE_INIT,
  EXTRAE_INITIALIZED_MPI_INIT,
  EXTRAE_INITIALIZED_SHMEM_INIT
} extrae_init_type_t;

typedef enum extrae_USER_COMMUNICATION_TYPES { EXTRAE_USER_SEND, EXTRAE_USER_RECV } extrae_user_communication_types_t;

typedef enum extrae_USER_FUNCTION {
  EXTRAE_USER_FUNCTION_NONE = -1,
  EXTRAE_USER_FUNCTION_LEAVE,
  EXTRAE_USER_FUNCTION_ENTER
} extrae_user_function_t;

#define EXTRAE_COMM_PARTNER_MYSELF ((extrae_comm_partner_t)0xFFFFFFFF)

typedef struct extrae_UserCommunication {
  extrae_user_communication_types_t type;
  extrae_comm_tag_t tag;
  unsigned size;
  extrae_comm_partner_t partner;
  extrae_comm_id_t id;
} extrae_user_communication_t;

/* Start from Extrae_init_CombinedEvents: one that is all zero leaves a user function. */
typedef struct extrae_CombinedEvents {
  int HardwareCounters;
  int Callers;
  int UserFunction;
  unsigned nEvents;
  extrae_type_t *Types;
  extrae_value_t *Values;
  unsigned nCommunications;
  extrae_user_communication_t *Communications;
} extrae_combined_events_t;

#endif
