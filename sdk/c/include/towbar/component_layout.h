/* From a `tb_component` to what the host and the encoding need. It is not part of the stable API.
 */
#pragma once

#include "../towbar.h"

/* A row is encoded as a record of the described fields would be. */
const tb_type *tb_row_type(const tb_component *component);

tb_status tb_layout_of(const tb_component *component, world_Layout *out);
