#pragma once

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace dapple::viewer {

/// A child that ends with its owner, even if that crashes.
class Process {
public:
    /// It runs in the folder of `log`, which takes all that it prints. An empty `display` means none.
    Process(std::vector<std::string> words, const std::filesystem::path& log, const std::string& display) {
        // SDL's disk driver writes to sdlaudio.raw what a sound device would play.
        words.insert(words.begin(), {"env", "-u", "WAYLAND_DISPLAY", "DISPLAY=" + display, "DAPPLE_VALIDATION=1",
                                     "SDL_AUDIODRIVER=disk"});
        std::vector<char*> pointers(words.size() + 1);
        for (std::size_t index = 0; index < words.size(); ++index) {
            pointers[index] = words[index].data();
        }
        const std::filesystem::path folder = log.parent_path();
        const int output = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
        id = fork();
        if (id == 0) {
            if (prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && chdir(folder.c_str()) == 0 &&
                dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0) {
                execvp(pointers[0], pointers.data());
            }
            _exit(127);
        }
        close(output);
    }
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() {
        terminate();
        wait();
    }

    void terminate() const {
        if (!outcome && id > 0) {
            kill(id, SIGTERM);
        }
    }

    [[nodiscard]] bool has_ended() { return reap(WNOHANG); }

    /// The exit status, or minus the signal.
    int wait() {
        reap(0);
        return outcome.value_or(-1);
    }

private:
    bool reap(int options) {
        if (int status = 0; !outcome && id > 0 && waitpid(id, &status, options) == id) {
            outcome = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
        }
        return outcome.has_value();
    }

    pid_t id = -1;
    std::optional<int> outcome;
};

}  // namespace dapple::viewer
