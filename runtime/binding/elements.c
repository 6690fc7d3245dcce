/* Reads the descriptions of elements, each parameter by the name that its type gives it. */
#include <string.h>

#include "binding/binding.h"
#include "model/element.h"
#include "tree/ports.h"

enum { ENTRY = 3 }; /* the argument of set_element */

/* The value on top of the stack, or its k-th entry if it is a list. False is 0 and true is 1. */
static double number_at(lua_State *L, int k) {
    int top = lua_gettop(L);
    if (lua_istable(L, top)) {
        lua_rawgeti(L, top, k + 1);
    }
    double number = lua_isboolean(L, -1) ? lua_toboolean(L, -1) : lua_tonumber(L, -1);
    lua_settop(L, top);
    return number;
}

static void read_parameter(lua_State *L, const orr_system *system, orr_element *element,
                           const orr_parameter *parameter) {
    if (lua_getfield(L, ENTRY, parameter->name) == LUA_TNIL) {
        luaL_error(L, "the description of a %s lacks %s", element->type->name, parameter->name);
    }
    void *member = (char *)element->law + parameter->offset;
    orr_parameter_kind kind = parameter->kind;
    int base = kind == ORR_AS_INDEX || kind == ORR_AS_INDICES;
    if (kind == ORR_AS_NUMBER) {
        for (int k = 0; k < (int)(parameter->size / sizeof(double)); k++) {
            ((double *)member)[k] = number_at(L, k);
        }
    } else if (kind == ORR_AS_INTEGER || kind == ORR_AS_INDEX) {
        for (int k = 0; k < (int)(parameter->size / sizeof(int)); k++) {
            ((int *)member)[k] = (int)number_at(L, k) - base;
        }
    } else if (kind == ORR_AS_NUMBERS) {
        orr_numbers *list = member;
        list->at = orr_field_number_list(L, ENTRY, parameter->name, &element->pool, &list->count);
    } else if (kind == ORR_AS_COORDINATE) {
        *(orr_coordinate *)member =
            orr_joint_coordinate(system, (int)number_at(L, 0) - 1, (int)number_at(L, 1) - 1);
    } else {
        orr_integers *list = member;
        list->at = orr_field_integer_list(L, ENTRY, parameter->name, base, &element->pool, &list->count);
    }
    lua_pop(L, 1);
}

static const orr_element_type *check_type(lua_State *L) {
    lua_getfield(L, ENTRY, "type");
    const orr_element_type *type = orr_find_element_type(luaL_checkstring(L, -1));
    if (!type) {
        luaL_error(L, "no element is registered as %s", lua_tostring(L, -1));
    }
    lua_pop(L, 1);
    return type;
}

/* make_elements(count). One more place holds an element until it is known to be sound. */
static int make_elements(lua_State *L) {
    orr_system *system = orr_check_idle(L)->system;
    int count = (int)luaL_checkinteger(L, 2);
    system->elements = ORR_NEW(&system->pool, count + 1, orr_element);
    system->active_elements = ORR_NEW(&system->pool, count, int);
    system->joint_springs = ORR_NEW(&system->pool, count, orr_joint_spring);
    system->other_elements = ORR_NEW(&system->pool, count, int);
    orr_check_memory(L, &system->pool);
    system->element_count = count;
    return 0;
}

static orr_element *check_element(lua_State *L, const orr_system *system) {
    int index = orr_check_index(L, 2);
    luaL_argcheck(L, index < system->element_count, 2, "no such element");
    return &system->elements[index];
}

/* set_element(index, entry). The element keeps its states and mode; if this fails, its parameters too. */
static int set_element(lua_State *L) {
    orr_box *box = orr_check_idle(L);
    orr_system *system = box->system;
    orr_element *old = check_element(L, system), *element = &system->elements[system->element_count];
    orr_pool_release(&element->pool);
    *element = *old;
    element->pool = orr_pool_like(&system->pool);
    element->type = check_type(L);
    element->owner = orr_field_index(L, ENTRY, "owner");
    element->set = orr_field_index(L, ENTRY, "set");
    element->state_count = element->type->state_count;
    element->guard_count = element->type->guard_count;
    element->loaded = NULL;
    element->law = orr_alloc(&element->pool, 1, element->type->size);
    orr_check_memory(L, &element->pool);
    for (const orr_parameter *parameter = element->type->parameters; parameter->name; parameter++) {
        read_parameter(L, system, element, parameter);
    }
    if (element->type->init) {
        orr_check_status(L, box, element->type->init(system, element));
    }
    orr_pool_release(&old->pool);
    *old = *element;
    *element = (orr_element){0};
    return 0;
}

int orr_element_variable(lua_State *L) {
    const orr_element_type *type = orr_find_element_type(luaL_checkstring(L, 1));
    const char *name = luaL_checkstring(L, 2);
    for (int i = 0; type && type->variables && type->variables[i]; i++) {
        if (strcmp(type->variables[i], name) == 0) {
            lua_pushinteger(L, i + 1);
            return 1;
        }
    }
    return luaL_error(L, "no element %s with a variable %s is registered", lua_tostring(L, 1), name);
}

const luaL_Reg orr_element_methods[] = {
    {"make_elements", make_elements}, {"set_element", set_element}, {NULL, NULL}};
