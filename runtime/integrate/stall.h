/* When steps cannot go on: how short is too short, and what to tell the user. */
#ifndef ORR_INTEGRATE_STALL_H
#define ORR_INTEGRATE_STALL_H

#include "integrate/method.h"

/* The shortest step that error control may ask for. */
double orr_least_step(double time);

/* ORR_RETRY, naming the owner of the state that changes fastest for its size. */
orr_status orr_blame_fastest(orr_stepper *stepper);

/* Completes the message of a method's ORR_RETRY, and returns ORR_FAILED. */
orr_status orr_give_up(orr_system *system, const orr_method *method);

#endif
