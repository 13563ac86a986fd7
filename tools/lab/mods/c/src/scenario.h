/* The lab's scenario. Its neighbours do the same in the other languages, line for line. */
#pragma once

#include <towbar.h>

static inline void check(const char *name, bool holds) {
    tb_info("%s %s", holds ? "ok" : "BAD", name);
}

static inline void refused(tb_status status, tb_status expected) {
    if (status == expected) {
        tb_info("refused %s", tb_error_message().data);
    } else {
        tb_info("BAD refusal");
    }
}

static inline bool same_text(tb_str one, tb_str other) {
    return one.size == other.size && memcmp(one.data, other.data, one.size) == 0 &&
           !one.data[one.size];
}

tb_status values(lab_Thing anchor);
tb_status shapes(lab_Thing anchor);
tb_status calls(lab_Thing anchor);
tb_status classes(void);
tb_status resources(void);
tb_status watch(lab_Thing watched, const char *label, tb_subscription *subscription);
