// The watch over the parent process of lifeline.hpp, for Windows and for POSIX.
#include "common/lifeline.hpp"

#include <thread>

#ifdef _WIN32
#include <windows.h>
#else
#include <signal.h>
#include <unistd.h>
#endif

namespace xomino {

#ifdef _WIN32

void end_with_parent(int parent) {
    // Children join this job. Its one handle closes when this process ends in any way, which kills them.
    HANDLE job = CreateJobObjectW(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, GetCurrentProcess());
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);  // a crash must end it, and not wait in a dialog

    std::thread([watched = OpenProcess(SYNCHRONIZE, FALSE, parent)] {
        WaitForSingleObject(watched, INFINITE);
        TerminateProcess(GetCurrentProcess(), 1);
    }).detach();
}

#else

void end_with_parent(int parent) {
    std::thread([=] {
        while (getppid() == parent) std::this_thread::sleep_for(std::chrono::milliseconds(50));
        if (getpgrp() == getpid()) kill(0, SIGKILL);
        _exit(1);
    }).detach();
}

#endif

}  // namespace xomino
