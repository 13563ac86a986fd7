/* The server keeps a vehicle's top speed, and the client calls it out in steps. */

#include <math.h>
#include <towbar.h>

/* Speeds are in km/h. */
typedef struct {
    float top_speed;
    /* A blueprint can choose another. */
    float step;
    /* What the client last told its player. */
    float called_out;
} Dial;

static tb_status measure(void *self, world_Object object, TB_UNUSED float dt) {
    Dial *const dial = self;
    sandbox_Vehicle vehicle;
    float metres_per_second;
    TB_TRY(sandbox_Vehicle_from_Object(object, &vehicle));
    TB_TRY(sandbox_Vehicle_speed(vehicle, &metres_per_second));
    dial->top_speed = fmaxf(dial->top_speed, fabsf(metres_per_second) * 3.6f);
    return TB_OK;
}

static tb_status call_out(void *self, world_Object object, TB_UNUSED float dt) {
    Dial *const dial = self;
    if (dial->step <= 0 || dial->top_speed < dial->called_out + dial->step) return TB_OK;
    dial->called_out = floorf(dial->top_speed / dial->step) * dial->step;
    tb_str name;
    TB_TRY(world_Object_name(object, &name));
    tb_info("%s has passed %g km/h", name.data, dial->called_out);
    return TB_OK;
}

static const tb_component dial = {
    .name = "dial",
    TB_FIELDS(Dial, TB_REPLICATED(Dial, top_speed), TB_FIELD(Dial, step),
              TB_FIELD(Dial, called_out)),
    .defaults = &(const Dial){.step = 10},
    .tick = measure,
    .client_tick = call_out,
};

static tb_status start(void) {
    return tb_register(&dial);
}
TB_HOOK(core_Hook_start, start);
