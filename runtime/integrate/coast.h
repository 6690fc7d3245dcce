/* Under a record, most steps run from one sample to the next and meet no switch, no row and no new extreme.
 * A method that can tell so from the state alone takes those without the driver. They are the same steps, to
 * the last bit, so coasting never changes a run. */
#ifndef ORR_INTEGRATE_COAST_H
#define ORR_INTEGRATE_COAST_H

#include "integrate/run.h"
#include "integrate/segment.h"

/* Goes on from the end of a segment, which it then moves to where it has come. The next may end at `to`. */
orr_status orr_coast(orr_run *run, orr_segment *segment, double to);

#endif
