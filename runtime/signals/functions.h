/* The operators and functions of the expression language. */
#ifndef ORR_SIGNALS_FUNCTIONS_H
#define ORR_SIGNALS_FUNCTIONS_H

#include "signals/jet.h"

typedef struct {
    const orr_jet *at;
    int count; /* the parser has checked it */
} orr_arguments;

typedef struct {
    const char *name;
    orr_jet (*apply)(orr_arguments in);
} orr_function;

/* Null for an unknown name. */
const orr_function *orr_find_function(const char *name);

#endif
