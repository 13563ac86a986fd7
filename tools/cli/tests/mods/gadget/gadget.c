/* Every kind of field, and every moment of a life. Its twins in the other languages do the same. */

#include <towbar.h>

typedef struct {
    float pitch;
} Tune;

typedef struct {
    int64_t size;
    tb_str label;
} Part;

typedef enum { OFF, SLOW, FAST } Mode;

typedef struct {
    tb_str key;
    int64_t value;
} Item;

enum { IDLE, WAIT, SAY };

typedef struct {
    uint32_t which;
    union {
        float wait;
        tb_str say;
    } as;
} Plan;

typedef struct {
    int64_t count;
    Mode mode;
    float height;
    world_Object partner;
    world_Asset tune;
    struct {
        const Part *data;
        size_t size;
    } parts;
    struct {
        bool present;
        int64_t value;
    } limit;
    struct {
        const Item *data;
        size_t size;
    } stock;
    Plan plan;
} Gadget;

static const tb_component tune_type = {
    .name = "tune",
    TB_FIELDS(Tune, TB_FIELD(Tune, pitch)),
    .defaults = &(const Tune){1},
};

static const tb_component part_type = {
    TB_FIELDS(Part, TB_FIELD(Part, size), TB_FIELD(Part, label)),
    .defaults = &(const Part){.size = 2},
};

static const tb_component item_type = {TB_FIELDS(Item, TB_FIELD(Item, key), TB_FIELD(Item, value))};

static const tb_component plan_type = {
    TB_CASES(Plan, TB_EMPTY_CASE(Plan, idle), TB_CASE(Plan, wait), TB_CASE(Plan, say))};

static const tb_component gadget_type;

static tb_status created(void *self, world_Object object) {
    const Gadget *const gadget = self;
    tb_str name;
    TB_TRY(world_Object_name(object, &name));
    tb_info("created %s in mode %d", name.data, (int)gadget->mode);
    for (size_t index = 0; index < gadget->parts.size; index++) {
        const Part part = gadget->parts.data[index];
        tb_info("part %s of %d", part.label.data, (int)part.size);
    }
    return TB_OK;
}

static tb_status ready(void *self, TB_UNUSED world_Object object) {
    const Gadget *const gadget = self;
    if (!gadget->partner.handle) return TB_OK;
    Gadget partner;
    TB_TRY(tb_read_component(gadget->partner, &gadget_type, &partner));
    tb_info("its partner has %d of %d", (int)partner.count,
            partner.limit.present ? (int)partner.limit.value : -1);
    return TB_OK;
}

static tb_status tick(void *self, TB_UNUSED world_Object object, TB_UNUSED float dt) {
    ((Gadget *)self)->count++;
    return TB_OK;
}

static tb_status update(void *self, world_Object object, TB_UNUSED float dt) {
    const Gadget *const gadget = self;
    tb_str name;
    TB_TRY(world_Object_name(object, &name));
    if (gadget->limit.present && gadget->limit.value == gadget->count)
        tb_info("%s is at its limit", name.data);
    if (gadget->plan.which == SAY && gadget->count == 48)
        tb_info("it says %s of %zu kinds", gadget->plan.as.say.data, gadget->stock.size);
    return TB_OK;
}

static tb_status destroyed(void *self, world_Object object) {
    tb_str name;
    TB_TRY(world_Object_name(object, &name));
    tb_info("destroyed %s at %d", name.data, (int)((Gadget *)self)->count);
    return TB_OK;
}

static const tb_component gadget_type = {
    .name = "gadget",
    .about = "A thing.",
    TB_FIELDS(Gadget, TB_REPLICATED(Gadget, count, .renamed_from = "total"),
              TB_FIELD(Gadget, mode, .choices = "off slow fast"),
              TB_FIELD(Gadget, height, .unit = "m", .about = "How high.", TB_RANGE(0, 50)),
              TB_FIELD(Gadget, partner), TB_FIELD(Gadget, tune, .asset_type = "tune"),
              TB_LIST(Gadget, parts, .group = &part_type), TB_OPTION(Gadget, limit),
              TB_MAP(Gadget, stock, .group = &item_type, .replicated = true),
              TB_REPLICATED(Gadget, plan, .group = &plan_type)),
    .removed = "colour",
    .created = created,
    .ready = ready,
    .tick = tick,
    .update = update,
    .destroyed = destroyed,
};

static tb_status poke(TB_UNUSED void *context, world_Object target, world_Signal signal) {
    Gadget gadget;
    Tune tune;
    TB_TRY(tb_read_component(target, &gadget_type, &gadget));
    TB_TRY(tb_read_asset(gadget.tune, &tune_type, &tune));
    TB_TRY(tb_write_asset(gadget.tune, &tune_type, &(Tune){tune.pitch * 2}));
    TB_TRY(tb_read_asset(gadget.tune, &tune_type, &tune));
    tb_info("%s raised the pitch to %d", signal.name.data, (int)tune.pitch);
    gadget.mode = FAST;
    gadget.height = 12.5f;
    gadget.parts.size--;
    if (gadget.plan.which == WAIT && gadget.plan.as.wait == 1.5f)
        gadget.plan = (Plan){SAY, {.say = gadget.stock.data[--gadget.stock.size].key}};
    return tb_write_component(target, &gadget_type, &gadget);
}

static tb_status start(void) {
    TB_TRY(tb_register_asset(&tune_type));
    TB_TRY(tb_register(&gadget_type));
    return world_Signals_define_handler(tb_text("poke"),
                                        (world_Signals_define_handler_Run){poke, NULL, NULL}, NULL);
}
TB_HOOK(core_Hook_start, start);

static tb_status level_loaded(tb_str path) {
    const tb_bytes data = {(const uint8_t *)path.data, path.size};
    TB_TRY(world_Messages_send(tb_text("hello"), data, world_Delivery_reliable));
    return core_Instance_side() == core_Side_server
               ? world_Timers_start(tb_text("soon"), 0.1f, false)
               : TB_OK;
}
TB_HOOK(world_Hook_level_loaded, level_loaded);

static tb_status timer_fired(tb_str name) {
    tb_Option_world_Hit hit;
    tb_str below;
    world_Object second;
    TB_TRY(world_Physics_cast_ray((core_Vec3){9, 5, 0}, (core_Vec3){0, -1, 0}, 50,
                                  (world_Filter){0}, &hit));
    TB_TRY(world_Object_name(hit.value.object, &below));
    tb_info("%s: %s is below", name.data, below.data);
    TB_TRY(world_Object_with_id(tb_text("Two"), &second));
    return world_Object_despawn(second);
}
TB_HOOK(world_Hook_timer_fired, timer_fired);

static tb_status message_received(tb_str name, tb_bytes data, world_Object sender) {
    tb_info("%s of %d bytes from %s", name.data, (int)data.size,
            sender.handle ? "a player" : "the server");
    return TB_OK;
}
TB_HOOK(world_Hook_message_received, message_received);
