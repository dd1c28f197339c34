// Prints the sum of two numbers, after behaving as its first argument says.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <string>
#include <sys/wait.h>
#include <unistd.h>

static volatile unsigned long sink;

static void recurse(int depth) {
    volatile char frame[100] = {};
    if (depth > 0) recurse(depth - 1);
    sink = sink + frame[0];
}

static void note_process(const char *path) {
    FILE *file = std::fopen((std::getenv("DESK") + std::string("/") + path).c_str(), "a");
    std::fprintf(file, "%d\n", getpid());
    std::fclose(file);
}

int main(int count, char **arguments) {
    std::string mode = count > 1 ? arguments[1] : "";
    const char *argument = count > 2 ? arguments[2] : "0";
    if (mode == "deaf") return std::puts("3") < 0;
    long first, second;
    if (std::scanf("%ld %ld", &first, &second) != 2) return 3;

    if (mode == "wrong") ++first;
    if (mode == "crash") std::abort();
    if (mode == "deep") recurse(500000);
    if (mode == "flood") for (std::string line(1 << 16, 'x');;) std::puts(line.c_str());
    if (mode == "near") return std::printf("%.7f\n", first + second + 1e-7) < 0;
    if (mode == "spin" || mode == "spin-and-fork") {
        unsigned long state = first;
        for (long step = std::atol(argument); step > 0; --step) state = state * 6364136223846793005 + (state >> 29);
        sink = state;
    }
    if (mode == "megabytes" || mode == "forks") {
        size_t bytes = std::atol(argument) << 20;
        sink = (unsigned long)std::memset(std::malloc(bytes), 1, bytes);
    }
    if (mode == "forks" || mode == "spin-and-fork") {
        // The children only hold what they have inherited, for a while.
        for (int child = 0; child < 3; ++child)
            if (fork() == 0) _exit(usleep(150000));
        while (wait(nullptr) > 0) {}
    }
    if (mode == "thread") {
        pthread_t thread;
        if (pthread_create(&thread, nullptr, [](void *same) { return recurse(200000), same; }, nullptr)) return 3;
        pthread_join(thread, nullptr);
    }
    if (mode == "orphan" || mode == "hang") {
        // The child leaves the process group, and never ends.
        int ready[2];
        if (pipe(ready)) return 3;
        if (fork() == 0) {
            setsid();
            note_process(argument);
            close(ready[1]);
            for (;;) pause();
        }
        close(ready[1]);
        if (read(ready[0], &first, 1)) return 3;
        note_process(argument);
        while (mode == "hang") pause();
    }
    std::printf("%ld\n", first + second);
}
