/* One step, and all that may cut it short or has to be found within it. For the driver's own use. */
#ifndef ORR_INTEGRATE_STEP_H
#define ORR_INTEGRATE_STEP_H

#include "integrate/run.h"
#include "integrate/segment.h"

enum { ORR_STEPS_BETWEEN_PACE_CHECKS = 1 << 13 };

orr_status orr_take_step(orr_run *run, orr_segment *segment);

/* Takes up the state, with modes to match: after a switch or, if it `has_jumped`, after anything that may
 * have changed it or an input. */
orr_status orr_resume(orr_run *run, bool has_jumped);

/* Records a row from the last good state, if one is due at this instant. */
orr_status orr_record_due_row(orr_run *run);

#endif
