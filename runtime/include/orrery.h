/* orrery for a C or C++ host. */
#ifndef ORRERY_H
#define ORRERY_H

typedef enum orr_status {
    ORR_OK = 0,
    ORR_FAILED = 1,     /* a fault in the model, its files or the run; a message says which */
    ORR_NO_MEMORY = 2,  /* an allocation failed */
    ORR_INTERRUPTED = 3 /* the run was stopped from outside */
} orr_status;

#endif
