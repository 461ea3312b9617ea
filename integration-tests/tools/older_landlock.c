/* Preloaded, it makes the kernel's Landlock look like version LANDLOCK_ABI. With LANDLOCK_NO_SCOPES it reports that version
 * and refuses scopes all the same, as some of RHEL 9's kernels do. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>

static long (*real)(long, ...);
static long most;
static int has_no_scopes;

__attribute__((constructor)) static void load(void) {
    const char *abi = getenv("LANDLOCK_ABI");
    most = abi ? atol(abi) : 99;
    has_no_scopes = getenv("LANDLOCK_NO_SCOPES") != NULL;
    real = (long (*)(long, ...)) dlsym(RTLD_NEXT, "syscall");
}

long syscall(long number, ...) {
    long a[6];
    va_list arguments;
    va_start(arguments, number);
    for (int at = 0; at < 6; at++) a[at] = va_arg(arguments, long);
    va_end(arguments);
    if (!real) load();

    int is_landlock = number == SYS_landlock_create_ruleset;
    const uint64_t *handled = (const uint64_t *) a[0];
    if (is_landlock && handled && has_no_scopes && a[1] >= 24 && handled[2]) {
        errno = EINVAL;
        return -1;
    }
    long result = real(number, a[0], a[1], a[2], a[3], a[4], a[5]);
    return is_landlock && !handled && result > most ? most : result;
}
