/* The work of `tools/bench/src/kernels.rs` for RISC-V, for which no Rust library is at hand. */

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HOOK __attribute__((used, retain, visibility("default")))

enum { PUSH = 500, TALLY = 501, EXIT = 93, BOIDS = 500, KEYS = 2000 };

static void call_host(long number, long first, const void *second) {
    register long a7 __asm__("a7") = number;
    register long a0 __asm__("a0") = first;
    register const void *a1 __asm__("a1") = second;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a7), "r"(a1) : "memory");
}

HOOK void bench_nothing(void) {}

HOOK void bench_pushes(void) {
    static const float force[3] = {1, 2, 3};
    for (int turn = 0; turn < 1000; turn++)
        call_host(PUSH, 0, force);
}

HOOK void bench_flock(void) {
    static const uint32_t steps[2][3] = {{37, 101, 211}, {7, 13, 29}};
    static float positions[BOIDS][3], velocities[BOIDS][3];
    for (uint32_t boid = 0; boid < BOIDS; boid++) {
        for (int axis = 0; axis < 3; axis++) {
            positions[boid][axis] = (float)(boid * steps[0][axis] % 1009 % 160) * 0.25F;
            velocities[boid][axis] = (float)(boid * steps[1][axis] % 1009 % 9) * 0.25F;
        }
    }
    uint32_t sum = 0;
    for (int own = 0; own < BOIDS; own++) {
        float apart[3] = {0}, along[3] = {0}, towards[3] = {0}, gap[3], seen = 0;
        for (int other = 0; other < BOIDS; other++) {
            for (int axis = 0; axis < 3; axis++)
                gap[axis] = positions[other][axis] - positions[own][axis];
            const float distance = gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2];
            if (distance <= 0 || distance >= 256) continue;
            for (int axis = 0; axis < 3; axis++) {
                apart[axis] += gap[axis] * (-1 / distance);
                along[axis] += velocities[other][axis];
                towards[axis] += gap[axis];
            }
            seen++;
        }
        for (int axis = 0; axis < 3; axis++) {
            const float steered = velocities[own][axis] + apart[axis] * 0.5F;
            const float next = steered + (along[axis] + towards[axis] * 0.25F) * (1 / (seen + 1));
            sum += (uint32_t)(fabsf(next) * 1024);
        }
    }
    call_host(TALLY, sum, NULL);
}

typedef struct {
    char key[20];
    uint32_t value;
} Entry;

static int compare(const void *one, const void *other) {
    return strcmp(one, other);
}

/* C has no ordered map to walk, so it sorts its keys. */
HOOK void bench_map(void) {
    static Entry entries[KEYS];
    for (uint32_t number = 0; number < KEYS; number++) {
        entries[number].value = number;
        (void)snprintf(entries[number].key, 20, "key-%u-%u", number * 7919 % 10007, number);
    }
    qsort(entries, KEYS, sizeof(Entry), compare);
    uint32_t hash = 0;
    for (int at = 0; at < KEYS; at++)
        hash = hash * 31 + entries[at].value;
    call_host(TALLY, hash, NULL);
}

/* It leaves without the C library's tidying, since the hooks run afterwards. */
int main(void) {
    call_host(EXIT, 0, NULL);
}
