#include <towbar.h>

/* The game's reference lists every hook. A static is not in a saved game unless the hooks `save`
   and `load` carry it. */

static tb_status start(void) {
    tb_info("hello from {{id}}");
    return TB_OK;
}
TB_HOOK(core_Hook_start, start);
