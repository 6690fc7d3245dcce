/* Measures: one number for a variable over the run, or over a window of it, whatever rows are kept. */
#ifndef ORR_INTEGRATE_EVENTS_MEASURE_H
#define ORR_INTEGRATE_EVENTS_MEASURE_H

#include "integrate/events/scan.h"
#include "integrate/method.h"

typedef enum {
    ORR_PEAK,
    ORR_MIN,
    ORR_MAX,
    ORR_TIME_OF_PEAK,
    ORR_RMS,
    ORR_MEAN,
    ORR_INTEGRAL,
    ORR_LAST
} orr_measure_kind;

typedef struct {
    orr_measure_kind kind;
    double from, to;  /* the window; either end may be infinite */
    double extreme;   /* NaN, as the samples are, until the window is reached */
    orr_sample first; /* where it first came that far; a magnitude for a peak */
    orr_sample row;   /* the farthest among the recorded rows */
    orr_sample last;
    double integral;    /* of the variable or, for an rms, of its square */
    double duration;    /* of the window so far */
    double size, swing; /* the largest magnitudes of the variable's samples, and of the integral */
} orr_tally;

typedef struct {
    orr_scan scan; /* one trace for each measure */
    orr_tally *list;
} orr_measures;

orr_status orr_measures_add(orr_measures *measures, orr_system *system, orr_measure_kind kind,
                            orr_variable variable, double from, double to);

/* Takes in the last good state. Call it wherever the variables may have jumped. */
orr_status orr_measures_here(orr_run *run, orr_measures *measures);

/* Takes in the visited point of a row, so that no extreme falls short of a recorded value by its rounding. */
orr_status orr_measures_touch(orr_run *run, orr_measures *measures, double time);

/* Takes in the last step, up to `end`. */
orr_status orr_measures_follow(orr_run *run, orr_measures *measures, double end);

/* Narrows a corridor from the last good state to where no measure can change but by its last value. False if
 * the state does not tell. */
bool orr_measures_narrow(const orr_run *run, const orr_measures *measures, orr_corridor *corridor);

/* Takes in the run up to `end`, by that end alone. */
orr_status orr_measures_skip(orr_run *run, orr_measures *measures, double end);

/* A measure so far, with the time of its extreme or else of its last sample. NaN before its window. */
orr_sample orr_measure_result(const orr_tally *measure);

/* The size against which an error in that result is to be judged. */
double orr_measure_scale(const orr_tally *measure);

#endif
