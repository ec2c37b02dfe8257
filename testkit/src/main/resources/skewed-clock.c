/* Preloaded into a process, this adds a number of seconds to its wall clock. The number is in a shared file. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

static int (*real)(clockid_t, struct timespec *);
static volatile int64_t *skew;

__attribute__((constructor)) static void start(void) {
    skew = mmap(NULL, sizeof *skew, PROT_READ, MAP_SHARED, open(getenv("CLOCK_SKEW_FILE"), O_RDONLY), 0);
    real = dlsym(RTLD_NEXT, "clock_gettime");
    if (skew == MAP_FAILED || real == NULL) {
        abort();
    }
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    if (real == NULL) {
        start();
    }
    int status = real(clock, time);
    if (status == 0 && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) {
        time->tv_sec += *skew;
    }
    return status;
}
