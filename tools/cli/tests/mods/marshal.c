/* Lets a player only coast at first, then only reverse, and puts them back at one place. */

#include <towbar.h>

static tb_status driving(sandbox_DrivingEvent *event) {
    event->cancelled = core_Time_tick() < 60;
    event->controls.throttle *= -5;
    return TB_OK;
}
TB_HOOK(sandbox_Hook_driving, driving);

static tb_status righting(sandbox_RightingEvent *event) {
    event->cancelled = core_Time_tick() < 60;
    event->position = (core_Vec3){core_Time_tick() < 160 ? 40 : 1e38f, 2, 0};
    return TB_OK;
}
TB_HOOK(sandbox_Hook_righting, righting);
