/* What the two files of the signals' binding share. */
#ifndef ORR_BINDING_SIGNALS_H
#define ORR_BINDING_SIGNALS_H

#include "binding/binding.h"
#include "signals/signal.h"

/* Keeps the two values on top of the stack as a signal's function and its view, and pops them. */
void orr_keep_function(lua_State *L, const orr_signal *signal);

/* The signals' orr_host_call. */
orr_status orr_call_function(orr_system *system, const orr_signal *signal, double *numbers, int count);

#endif
