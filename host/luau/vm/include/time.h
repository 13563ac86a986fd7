// Luau seeds its own generator with the clock. That one runs only once a script has given it a
// seed.
#pragma once

#include_next <time.h>

#define time(out) 0
#define clock() 0
