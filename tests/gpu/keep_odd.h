#ifndef DAPPLE_TESTS_KEEP_ODD_H
#define DAPPLE_TESTS_KEEP_ODD_H

#include "gpu/shared.h"

SHARED_BEGIN

struct KeepOdd {
    IN(uint) values;
    IN(uint) count;
    OUT(uint) kept;
    OUT(uint) kept_count;
};

SHARED_END

#endif
