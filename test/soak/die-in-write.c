// Preloaded into a process, this kills it with SIGKILL at its DIE_AT-th step of writing under the folder DIE_UNDER:
// halfway through a write, or just before a rename. No timer could hit those moments.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static int steps;

static int is_due(const char *path) {
  const char *folder = getenv("DIE_UNDER");
  if (!folder || strncmp(path, folder, strlen(folder)) != 0) return 0;
  return __atomic_add_fetch(&steps, 1, __ATOMIC_SEQ_CST) == atoi(getenv("DIE_AT"));
}

static void die_if_due(int descriptor, const void *bytes, size_t count) {
  char link[32], path[4096] = {0};
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  if (readlink(link, path, sizeof path - 1) < 0 || !is_due(path)) return;
  REAL(write)(descriptor, bytes, count / 2);
  kill(getpid(), SIGKILL);
}

ssize_t write(int descriptor, const void *bytes, size_t count) {
  die_if_due(descriptor, bytes, count);
  return REAL(write)(descriptor, bytes, count);
}

ssize_t writev(int descriptor, const struct iovec *parts, int count) {
  if (count > 0) die_if_due(descriptor, parts->iov_base, parts->iov_len);
  return REAL(writev)(descriptor, parts, count);
}

int rename(const char *from, const char *to) {
  if (is_due(to)) kill(getpid(), SIGKILL);
  return REAL(rename)(from, to);
}
