#pragma once

#include <filesystem>

#include "dapple/window.h"

struct SDL_Window;

namespace dapple::viewer {

/// The window that the desktop knows. It stays hidden until a Screen draws into it.
class DesktopWindow {
public:
    /// Throws, pointing to `dapple render`, if there is no display.
    explicit DesktopWindow(Size size);
    DesktopWindow(const DesktopWindow&) = delete;
    DesktopWindow& operator=(const DesktopWindow&) = delete;
    ~DesktopWindow();

    [[nodiscard]] SDL_Window* handle() const { return window; }
    [[nodiscard]] Size pixels() const;
    [[nodiscard]] bool is_visible() const;
    void set_title(const std::string& title);
    void restore();
    void toggle_full_screen();

private:
    SDL_Window* window = nullptr;
};

struct Events {
    bool any = false;
    bool close = false;      ///< The window's button
    bool terminate = false;  ///< A signal
    std::vector<std::filesystem::path> dropped;
};

/// Dear ImGui between a desktop window and a renderer's swapchain.
class Screen {
public:
    Screen(DesktopWindow& desktop_window, Renderer& renderer);
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;
    ~Screen();

    /// Waits this long for the first.
    Events take_events(double seconds);

    /// Runs the function as an ImGui frame, and again while input is left: ImGui takes one click or key a frame, and
    /// typing must not fall behind slow pictures.
    void build_interface(const std::function<void()>& widgets);

    /// Draws the interface that was built last over the pictures.
    void present(std::span<const WindowStrip> strips);

    Window window;

private:
    DesktopWindow* desktop;
    WindowDevice device;
};

}  // namespace dapple::viewer
