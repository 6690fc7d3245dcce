/* The slopes at the knots of a piecewise cubic, through at least two points of rising x. */
#ifndef ORR_SIGNALS_SPLINE_H
#define ORR_SIGNALS_SPLINE_H

/* The spline with no curvature at its ends. `scratch` has room for `count` numbers. */
void orr_natural_slopes(const double *x, const double *y, int count, double *slopes, double *scratch);

/* Akima's (1970), which depend on the five nearest points alone and so do not ring. */
void orr_akima_slopes(const double *x, const double *y, int count, double *slopes);

#endif
