/* Recognises the inputs that are constant, or sums of multiples of tables that are straight between their
 * samples. */
#include <string.h>

#include "signals/samples.h"
#include "signals/tape.h"

/* A signal's degree in those tables. CURVED stands for all else. */
enum { CONSTANT, STRAIGHT, CURVED };

/* An expression that is nested more deeply than this counts as curved. */
enum { MOST_DEPTH = 4, MOST_STACK = 16 };

static int degree_of_call(const char *name, const int *degrees, int count) {
    int highest = CONSTANT, sum = 0;
    for (int i = 0; i < count; i++) {
        highest = degrees[i] > highest ? degrees[i] : highest;
        sum += degrees[i];
    }
    bool adds = strcmp(name, "+") == 0 || strcmp(name, "-") == 0;
    bool scales =
        (strcmp(name, "*") == 0 && sum == highest) || (strcmp(name, "/") == 0 && degrees[1] == CONSTANT);
    return adds || scales || highest == CONSTANT ? highest : CURVED;
}

static int degree_of(const orr_signal *signal, int depth);

static int degree_of_tape(const orr_tape *tape, int depth) { // NOLINT(misc-no-recursion): `depth` bounds it
    int stack[MOST_STACK] = {0}, top = 0;
    for (const orr_instruction *step = tape->instructions; step < tape->instructions + tape->count; step++) {
        int degree = step->op == ORR_OP_NUMBER ? CONSTANT : CURVED;
        if (step->op == ORR_OP_SIGNAL) {
            degree = degree_of(step->signal, depth + 1);
        } else if (step->op == ORR_OP_CALL) {
            top -= step->operand;
            degree = degree_of_call(step->function->name, stack + top, step->operand);
        }
        if (degree == CURVED || top == MOST_STACK) {
            return CURVED;
        }
        stack[top++] = degree;
    }
    return stack[0];
}

static int degree_of(const orr_signal *signal, int depth) { // NOLINT(misc-no-recursion): `depth` bounds it
    const orr_definition *definition = &signal->definition;
    if (definition->kind == ORR_SIGNAL_SAMPLED) {
        const orr_samples *samples = definition->data;
        return samples->argument || samples->slopes ? CURVED : STRAIGHT;
    }
    if (definition->kind == ORR_SIGNAL_TAPE && depth < MOST_DEPTH) {
        return degree_of_tape(definition->data, depth);
    }
    return definition->kind == ORR_SIGNAL_CONSTANT ? CONSTANT : CURVED;
}

bool orr_signal_is_polyline(const orr_system *system, int signal) {
    return degree_of(system->signals->list[signal], 0) != CURVED;
}

int orr_list_straight_tables(const orr_system *system, int *tables) {
    const orr_signals *signals = system->signals;
    int count = 0;
    for (const orr_corner *corner = signals->corners; corner < signals->corners + signals->corner_count;
         corner++) {
        if (corner->table && degree_of(corner->table, 0) == STRAIGHT) {
            if (tables) {
                tables[count] = corner->table->index;
            }
            count++;
        }
    }
    return count;
}

orr_straight orr_table_line(const orr_system *system, int table, double time) {
    orr_samples *samples = system->signals->list[table]->definition.data;
    int i = orr_samples_near(samples, time);
    orr_jet f = i == ORR_NONE ? orr_samples_at(samples, NULL, time) : orr_samples_chord(samples, i, time);
    return (orr_straight){samples->scale * f.value + samples->offset, samples->scale * f.first};
}
