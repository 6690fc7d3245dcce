#include "integrate/instant.h"

#include <float.h>

double orr_time_after(double start, double offset) {
    double time = start + offset, size = fabs(start) + fabs(offset);

    /* Keep 13 digits. Powers of ten are exact up to 1e22, so the division rounds as reading the decimal
     * would. */
    double power = 1;
    while (power < 1e22 && size * power < 1e12) {
        power *= 10;
    }
    double decimal = round(time * power) / power + 0.0; /* never -0 */
    return fabs(decimal - time) <= 2 * DBL_EPSILON * size ? decimal : time;
}
