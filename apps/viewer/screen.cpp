#include "screen.h"

#include <SDL.h>
#include <fmt/format.h>
#include <imgui_impl_sdl2.h>
#include <imgui_impl_vulkan.h>
#include <imgui_internal.h>
#include <implot.h>

#include "dapple/error.h"
#include "interface/theme.h"
#include "surface.h"

namespace dapple::viewer {
namespace {

constexpr int frames_to_move_the_focus = 3;

void check_overlay(VkResult result) {
    if (result < 0) {
        throw Error(fmt::format("cannot draw the interface (Vulkan error {})", static_cast<int>(result)));
    }
}

}  // namespace

DesktopWindow::DesktopWindow(Size size) {
    SDL_SetHint(SDL_HINT_QUIT_ON_LAST_WINDOW_CLOSE, "0");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    // Not SDL's drivers that draw to nowhere, nor Wayland's library where it would only print a complaint.
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, std::getenv("WAYLAND_DISPLAY") != nullptr ? "x11,wayland" : "x11",
                            SDL_HINT_OVERRIDE);
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        throw Error(
            "there is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY names one that answers.\n"
            "`dapple render SCENE -o picture.png` needs none.");
    }
    window = SDL_CreateWindow("Dapple", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, static_cast<int>(size.width),
                              static_cast<int>(size.height),
                              SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
    if (window == nullptr) {
        throw Error(fmt::format("cannot open a window: {}", SDL_GetError()));
    }
}

DesktopWindow::~DesktopWindow() {
    SDL_DestroyWindow(window);
    SDL_Quit();
}

Size DesktopWindow::pixels() const {
    int width = 0;
    int height = 0;
    SDL_GetWindowSizeInPixels(window, &width, &height);
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

bool DesktopWindow::is_visible() const {
    return (SDL_GetWindowFlags(window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN)) == 0 && pixels().area() > 0;
}

void DesktopWindow::set_title(const std::string& title) {
    if (title != SDL_GetWindowTitle(window)) {
        SDL_SetWindowTitle(window, title.c_str());
    }
}

void DesktopWindow::restore() {
    SDL_RestoreWindow(window);
}

void DesktopWindow::toggle_full_screen() {
    const bool is_full = (SDL_GetWindowFlags(window) & SDL_WINDOW_FULLSCREEN) != 0;
    SDL_SetWindowFullscreen(window, is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

Screen::Screen(DesktopWindow& desktop_window, Renderer& renderer)
    : window(renderer, [&](VkInstance instance) { return create_surface(desktop_window.handle(), instance); }),
      desktop(&desktop_window),
      device(window.device()) {
    ImGui::CreateContext();
    ImPlot::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplSDL2_InitForVulkan(desktop->handle());
    apply_theme(std::max(1.0F, ImGui_ImplSDL2_GetContentScaleForWindow(desktop->handle())));

    ImGui_ImplVulkan_InitInfo info{
        .ApiVersion = VK_API_VERSION_1_3,
        .Instance = device.instance,
        .PhysicalDevice = device.physical_device,
        .Device = device.device,
        .QueueFamily = device.queue_family,
        .Queue = device.queue,
        .DescriptorPoolSize = IMGUI_IMPL_VULKAN_MINIMUM_IMAGE_SAMPLER_POOL_SIZE,
        .MinImageCount = device.frames_in_flight,
        .ImageCount = device.frames_in_flight,
        .UseDynamicRendering = true,
        .PipelineRenderingCreateInfo = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                        .colorAttachmentCount = 1,
                                        .pColorAttachmentFormats = &device.format},
        .CheckVkResultFn = check_overlay};
    ImGui_ImplVulkan_Init(&info);
    SDL_ShowWindow(desktop->handle());
}

Screen::~Screen() {
    vkQueueWaitIdle(device.queue);
    ImGui_ImplVulkan_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImPlot::DestroyContext();
    ImGui::DestroyContext();
}

Events Screen::take_events(double seconds) {
    Events events;
    SDL_Event event;
    for (int found = SDL_WaitEventTimeout(&event, static_cast<int>(1000 * seconds)); found != 0;
         found = SDL_PollEvent(&event)) {
        if (event.type == SDL_MOUSEBUTTONDOWN) {  // No motion need have come before it, if it was the window that moved
            ImGui::GetIO().AddMousePosEvent(static_cast<float>(event.button.x), static_cast<float>(event.button.y));
        }
        ImGui_ImplSDL2_ProcessEvent(&event);
        events.any = true;
        events.terminate |= event.type == SDL_QUIT;
        events.close |= event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_CLOSE;
        if (event.type == SDL_DROPFILE) {
            events.dropped.emplace_back(event.drop.file);
        }
        if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) {
            SDL_free(event.drop.file);
        }
    }
    return events;
}

void Screen::build_interface(const std::function<void()>& widgets) {
    ImGui_ImplVulkan_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGuiContext& context = *ImGui::GetCurrentContext();
    const auto build_until_input_is_taken = [&] {
        do {
            ImGui::NewFrame();
            widgets();
            ImGui::Render();
            context.IO.DeltaTime = 1e-6F;
        } while (!context.InputEventsQueue.empty());
    };
    // Each key gets frames of its own. In one frame, Ctrl's release would undo the Z before it, and letters would be
    // lost while the focus moves to the field that they are meant for.
    ImVector<ImGuiInputEvent> events;
    events.swap(context.InputEventsQueue);
    for (const ImGuiInputEvent& event : events) {
        if (event.Type == ImGuiInputEventType_MouseButton) {  // Or a slider would miss the end of its drag
            build_until_input_is_taken();
        }
        context.InputEventsQueue.push_back(event);
        if (event.Type == ImGuiInputEventType_Key) {
            build_until_input_is_taken();
            for (int frame = 0; event.Key.Down && frame < frames_to_move_the_focus; ++frame) {
                build_until_input_is_taken();
            }
        }
    }
    build_until_input_is_taken();
}

void Screen::present(std::span<const WindowStrip> strips) {
    // The size that the interface was built for. If the window has another by now, the next frame will have it.
    ImDrawData* lists = ImGui::GetDrawData();
    const Size size{static_cast<std::uint32_t>(std::lround(lists->DisplaySize.x * lists->FramebufferScale.x)),
                    static_cast<std::uint32_t>(std::lround(lists->DisplaySize.y * lists->FramebufferScale.y))};
    window.present(size, strips, [&](VkCommandBuffer commands) { ImGui_ImplVulkan_RenderDrawData(lists, commands); });
}

}  // namespace dapple::viewer
