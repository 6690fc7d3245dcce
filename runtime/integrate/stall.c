#include "integrate/stall.h"

#include <float.h>
#include <math.h>

static const double COARSE_CLOCK = 1e-9; /* s; a least step that a real part may need to go below */

double orr_least_step(double time) {
    return fmax(16 * DBL_EPSILON * fabs(time), 1e-30);
}

orr_status orr_blame_fastest(orr_stepper *stepper) {
    orr_system *system = stepper->system;
    double *rates = system->spare_rates;
    ORR_TRY(orr_evaluate(stepper, system->state.time, system->state.y, rates));
    int owner = ORR_NONE, fastest = ORR_NONE;
    double pace = -1;
    for (int i = 0; i < system->layout.size; i++) {
        double own_pace = fabs(rates[i]) / (1 + fabs(system->state.y[i]));
        if (own_pace > pace) {
            pace = own_pace;
            fastest = i;
        }
    }
    if (fastest != ORR_NONE) {
        owner = orr_state_owner(system, fastest);
    }
    return orr_retry(system, owner, "%s changes too fast to follow", orr_name(system, owner));
}

orr_status orr_give_up(orr_system *system, const orr_method *method) {
    if (orr_explain_stall(system)) {
        return ORR_FAILED;
    }
    double time = system->state.time, least = orr_least_step(time);
    if (method->is_fixed) {
        orr_explain(system, "; the step from t = %.9g failed: try a smaller step%s", time,
                    method == &orr_implicit_euler_method ? "" : " or method = \"implicit_euler\"");
    } else if (least > COARSE_CLOCK) {
        orr_explain(system,
                    "; at t = %.15g the clock allows no step below %.1g s: if the model needs one, start "
                    "at 0, and move any record there with window",
                    time, least);
    } else {
        orr_explain(system, "; the step shrank to nothing at t = %.9g", time);
    }
    return ORR_FAILED;
}
