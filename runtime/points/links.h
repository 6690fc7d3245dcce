/* Points that are joined to frames. The mechanism moves them, and bears what the fields put on them. */
#ifndef ORR_POINTS_LINKS_H
#define ORR_POINTS_LINKS_H

#include "points/set.h"

/* Applies the loads that the set's joined points have gathered to their ports. */
void orr_links_push(orr_system *system, const orr_point_set *set);

#endif
