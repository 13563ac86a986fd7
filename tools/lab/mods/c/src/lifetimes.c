/* Objects, resources and callbacks, from their start to their end. */

#include <stdlib.h>

#include "scenario.h"

tb_status classes(void) {
    lab_Thing thing;
    lab_Machine machine;
    lab_Robot robot;
    uint32_t power, count;
    tb_str beep, name;
    TB_TRY(lab_Thing_make(tb_text("machine"), &thing));
    TB_TRY(lab_Machine_from_Thing(thing, &machine));
    TB_TRY(lab_Machine_power(machine, &power));
    TB_TRY(lab_Thing_count(&count));
    check("downcast", power == 7 && count == 2);
    refused(lab_Robot_from_Machine(machine, &robot), TB_WRONG_TYPE);
    TB_TRY(lab_Thing_set_name(thing, tb_text("machine robot")));
    TB_TRY(lab_Robot_from_Thing(thing, &robot));
    TB_TRY(lab_Robot_beep(robot, &beep));
    TB_TRY(lab_Thing_name(lab_Robot_as_Thing(robot), &name));
    check("upcast", same_text(beep, tb_text("beep")) && same_text(name, tb_text("machine robot")));
    TB_TRY(lab_Thing_destroy(lab_Robot_as_Thing(robot)));
    refused(lab_Machine_power(machine, &power), TB_DEAD_HANDLE);
    return TB_OK;
}

tb_status resources(void) {
    lab_Token token;
    tb_List_lab_Token batch;
    uint32_t value;
    TB_TRY(lab_Token_mint(40, &token));
    TB_TRY(lab_Token_retain(token));
    TB_TRY(lab_Token_release(token));
    TB_TRY(lab_Token_value(token, &value));
    TB_TRY(lab_Token_release(token));
    // One release too many is refused, and the engine hears nothing of it.
    check("counted", value == 40 && lab_Token_release(token) == TB_DEAD_HANDLE);
    TB_TRY(lab_Token_batch(3, &batch));
    TB_TRY(lab_Token_total(batch, &value));
    check("batch", value == 6);
    for (size_t at = 0; at < batch.size; at++) {
        TB_TRY(lab_Token_release(batch.data[at]));
    }
    return lab_Token_mint(13, &token);
}

typedef struct {
    lab_Thing watched;
    const char *label;
} Watcher;

static tb_status see(void *context, lab_Thing thing, tb_str note, tb_Option_i32 *out) {
    const Watcher *const watcher = context;
    tb_str name;
    TB_TRY(lab_Thing_name(thing, &name));
    tb_info("%s sees %s at %s", watcher->label, name.data, note.data);
    *out = (tb_Option_i32){lab_Thing_name(watcher->watched, &name) == TB_OK, INT32_MIN};
    return TB_OK;
}

static void release(void *context) {
    tb_info("%s was released", ((Watcher *)context)->label);
    free(context);
}

tb_status watch(lab_Thing watched, const char *label, tb_subscription *subscription) {
    Watcher *const watcher = malloc(sizeof(Watcher));
    if (!watcher) return tb_fail("no memory");
    *watcher = (Watcher){watched, label};
    return lab_Thing_watch(watched, (lab_Thing_watch_Watcher){see, watcher, release}, subscription);
}
