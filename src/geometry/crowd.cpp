#include "geometry/crowd.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <map>
#include <ranges>
#include <unordered_set>

#include "geometry/geometry.h"
#include "geometry/sparse_update.h"
#include "geometry_shaders.h"

namespace dapple {
namespace {

using MemberPage = std::array<Member, PAGE_SLOTS>;

mat4x3 rest_transform(const Member& member) {
    const mat3 turn =
        glm::mat3_cast(glm::quat::wxyz(member.rotation.w, member.rotation.x, member.rotation.y, member.rotation.z));
    return {turn[0] * member.scale.x, turn[1] * member.scale.y, turn[2] * member.scale.x, member.position};
}

template <typename T>
T take_last(std::vector<T>& list) {
    const T last = list.at(list.size() - 1);
    list.pop_back();
    return last;
}

}  // namespace

bool is_pushed(const Plot& plot, const Bounds& bounds, std::span<const Push> pushes) {
    return std::ranges::any_of(pushes, [&](const Push& push) {
        const vec3 reach = vec3(1, 2, 1) * push.radius + plot.push_reach;
        return all(lessThan(min(push.now, push.earlier) - reach, bounds.upper)) &&
               all(greaterThan(max(push.now, push.earlier) + reach, bounds.lower));
    });
}

void Crowd::upload(FrameGraph& graph) {
    members = graph.persistent<Member>(slot_count());
    choices = graph.persistent<MemberChoice>(slot_count());
    pages = graph.persistent<CrowdPage>(stock->pages);
    kinds = graph.upload(stock->kinds);
    prototype_buffer = graph.upload(prototypes);
    groups = graph.upload(std::exchange(host_groups, {}));
    filled.resize(stock->pages, ABSENT);
    free_pages.assign_range(std::views::iota(0U, stock->pages) | std::views::reverse);
    free_tile_kinds.assign_range(stock->tile_kinds | std::views::reverse);
    loans.resize(stock->spares.size());
    has_deformations = !stock->spares.empty();
}

std::shared_ptr<const ShownPlot> Crowd::admit(FrameGraph& graph, Geometry& geometry, std::shared_ptr<const Plot> plot) {
    ShownPlot shown{.plot = std::move(plot), .serial = ++serials};
    const Plot& source = *shown.plot;
    while (shown.pages.size() * PAGE_SLOTS < source.members.size()) {
        filled[shown.pages.emplace_back(take_last(free_pages))] = updates + 1;
    }
    std::ranges::sort(shown.pages);
    member_count += source.members.size();
    if (!source.positions.empty()) {
        shown.tile_kind = take_last(free_tile_kinds);
        const Instance& tile = prototypes[std::size_t{stock->kinds[shown.tile_kind].nearest} * stock->parts_per_member];
        graph.update<vec3>(geometry.positions, source.positions, tile.streams.positions);
        graph.update<uint>(geometry.directions, source.normals, tile.streams.normals);
        graph.update<uvec2>(geometry.colors, source.colors, tile.streams.colors);
        graph.update<uvec2>(geometry.colors, source.shares, tile.layers + LAYER_TABLE_ENTRIES);
    }
    return std::make_shared<const ShownPlot>(std::move(shown));
}

void Crowd::upload_members(FrameGraph& graph, const Plots& added) {
    std::map<uint, MemberPage> by_page;
    for (const std::shared_ptr<const ShownPlot>& shown : added) {
        const std::vector<Member>& source = shown->plot->members;
        for (std::size_t page = 0; page < shown->pages.size(); ++page) {
            for (std::size_t index = page * PAGE_SLOTS; Member& member : by_page[shown->pages[page]]) {
                member = source[std::min(index, source.size() - 1)];
                member.kind = shown->tile_kind != ABSENT ? shown->tile_kind : member.kind;
                member.range = index++ < source.size() ? member.range : 0;
            }
        }
    }
    update_entries<MemberPage>(graph, {members.range, stock->pages},
                               std::ranges::to<std::vector>(std::views::keys(by_page)),
                               std::ranges::to<std::vector>(std::views::values(by_page)));
}

void Crowd::show(FrameGraph& graph, Geometry& geometry, std::span<const std::shared_ptr<const Plot>> wanted) {
    std::unordered_set<const Plot*> missing;
    for (const std::shared_ptr<const Plot>& plot : wanted) {
        missing.insert(plot.get());
    }
    Plots next = *plots;
    bool differs = false;
    for (std::shared_ptr<const ShownPlot>& shown : next) {
        if (shown && missing.erase(shown->plot.get()) == 0) {
            for (const uint page : shown->pages) {
                filled[page] = ABSENT;
            }
            member_count -= shown->plot->members.size();
            free_pages.append_range(shown->pages);
            given_up.append_range(shown->pages);
            if (shown->tile_kind != ABSENT) {
                free_tile_kinds.push_back(shown->tile_kind);
            }
            std::ranges::replace_if(loans, [&](const Loan& loan) { return loan.plot == shown; }, Loan());
            shown.reset();
            differs = true;
        }
    }
    Plots added;
    std::size_t place = 0;
    for (const std::shared_ptr<const Plot>& plot : wanted) {
        if (missing.contains(plot.get())) {
            while (place < next.size() && next[place]) {
                ++place;
            }
            next.resize(std::max(next.size(), place + 1));
            next[place] = added.emplace_back(admit(graph, geometry, plot));
        }
    }
    if (differs || !added.empty()) {
        upload_members(graph, added);
        plots = std::make_shared<const Plots>(std::move(next));
        has_new_pages = true;
    }
}

void Crowd::upload_page_list(FrameGraph& graph) {
    std::vector<CrowdPage> list;
    std::ranges::sort(given_up);
    for (uint page = 0; page < filled.size(); ++page) {
        if (filled[page] != ABSENT || std::ranges::binary_search(given_up, page)) {
            list.push_back({page, filled[page]});
        }
    }
    given_up.clear();
    graph.update<CrowdPage>(pages, list);
    page_count = static_cast<uint>(list.size());
}

/// The members that are nearest to a pusher get the spares of their kind, and give them back when it has gone.
void Crowd::lend_spares(FrameGraph& graph, const Stirring& stirring) {
    std::multimap<float, Loan, std::greater<>> touched;
    for (const std::shared_ptr<const ShownPlot>& shown : *plots) {
        if (!shown || shown->tile_kind != ABSENT ||
            !is_pushed(*shown->plot, shown->plot->bounds, pushes_of(stirring))) {
            continue;
        }
        for (std::size_t index = 0; index < shown->plot->members.size(); ++index) {
            const Member& member = shown->plot->members[index];
            if (is_pushed(*shown->plot, shown->plot->boxes[index], pushes_of(stirring)) &&
                std::ranges::contains(stock->spares, member.kind, &Stock::Spare::shared)) {
                CustomDeform felt{};
                set_touch(felt, stirring, rest_transform(member),
                          stock->meshes[stock->kinds[member.kind].nearest].bounds);
                touched.emplace(felt.touch, Loan{shown, index});
            }
        }
    }
    touched.erase(0);
    const auto set_kind = [&](const Loan& loan, uint kind) {
        Member member = loan.plot->plot->members[loan.member];
        member.kind = kind;
        graph.update<Member>(members, {&member, 1}, loan.plot->slot(loan.member));
    };
    for (std::size_t spare = 0; spare < loans.size(); ++spare) {
        if (loans[spare].plot && !std::ranges::contains(std::views::values(touched), loans[spare])) {
            set_kind(std::exchange(loans[spare], {}), stock->spares[spare].shared);
        }
    }
    for (const Loan& loan : std::views::values(touched)) {
        for (std::size_t spare = 0; spare < loans.size() && !std::ranges::contains(loans, loan); ++spare) {
            if (!loans[spare].plot && stock->spares[spare].shared == loan.plot->plot->members[loan.member].kind) {
                set_kind(loans[spare] = loan, stock->spares[spare].own);
            }
        }
    }
}

void Crowd::pose(FrameGraph& graph, Geometry& geometry) {
    const Stirring& stirring = geometry.stirring;
    graph.compute("landscape.wind", shaders::crowd_pose, Threads{groups.count * GROUP_SIZE},
                  CrowdPose{read(groups), write(geometry.positions), static_cast<uint>(groups.count), stirring.time,
                            length(stirring.wind)});
    for (std::size_t index = 0; has_deformations && index < prototypes.size(); ++index) {
        const std::size_t mesh = index / stock->parts_per_member;
        const StockMesh& source = stock->meshes[mesh];
        const Instance& prototype = prototypes[index];
        if (source.change != StockMesh::Change::posed || prototype.streams.triangles == ABSENT ||
            geometry.scene.materials[prototype.material].deformation.empty()) {
            continue;
        }
        const std::size_t vertices = source.mesh->primitives[index % stock->parts_per_member].positions.size();
        CustomDeform pass{.posed = prototype.streams,
                          .source_normals = rest_normals[index],
                          .vertex_count = static_cast<uint>(vertices),
                          .lower = source.limits.lower,
                          .upper = source.limits.upper};
        set_touch(pass, {.time = stirring.time}, mat4x3(1), source.bounds);
        for (std::size_t spare = 0; spare < loans.size(); ++spare) {
            if (const Loan& loan = loans[spare]; loan.plot && stock->kinds[stock->spares[spare].own].nearest == mesh) {
                set_touch(pass, stirring, rest_transform(loan.plot->plot->members[loan.member]), source.bounds);
            }
        }
        geometry.apply_deformation(graph, prototype.material, pass);
    }
    ++poses;
}

bool Crowd::update(FrameGraph& graph, Geometry& geometry, const View& view) {
    const ScopeEnd plain = graph.without_features();
    Stirring stirring = geometry.stirring;
    stirring.time = stirring.wind != vec2(0) || has_deformations ? stirring.time : 0;
    const bool is_first = updates == 0;
    const bool is_stirred = std::exchange(last_stirring, stirring) != stirring || is_first;
    const bool is_changed = std::exchange(last_view, view) != view || is_stirred || has_new_pages;
    if (!std::exchange(was_changed, is_changed) && !is_changed) {
        return false;
    }
    if (has_deformations && (is_stirred || has_new_pages)) {
        lend_spares(graph, stirring);
    }
    if (groups.count > 0 && (std::exchange(was_stirred, is_stirred) || is_stirred)) {
        pose(graph, geometry);
        if (is_first) {
            pose(graph, geometry);  // To fill the previous positions too
        }
    }
    if (std::exchange(has_new_pages, false)) {
        upload_page_list(graph);
    }
    graph.compute("landscape.place", shaders::crowd_place, Threads{std::size_t{page_count} * PAGE_SLOTS},
                  CrowdPlace{.pages = read(pages),
                             .members = read(members),
                             .kinds = read(kinds),
                             .prototypes = read(prototype_buffer),
                             .choices = write(choices),
                             .instances = write(geometry.instance_buffer),
                             .previous_transforms = write(geometry.previous_transforms),
                             .stirring = stirring,
                             .camera = view.camera,
                             .origin = {geometry.origin.x, geometry.origin.z},
                             .detail = view.detail,
                             .range = view.range,
                             .page_count = page_count,
                             .first_instance = first_instance,
                             .parts_per_member = stock->parts_per_member,
                             .update = ++updates,
                             .is_stirred = is_stirred ? 1U : 0U});
    ++geometry.moves;
    return is_stirred;
}

uint Crowd::material_of(uint instance) const {
    const uint slot = (instance - first_instance) / stock->parts_per_member;
    for (const std::shared_ptr<const ShownPlot>& shown : *plots) {
        if (!shown || !std::ranges::binary_search(shown->pages, slot / PAGE_SLOTS)) {
            continue;
        }
        const std::size_t page = std::ranges::lower_bound(shown->pages, slot / PAGE_SLOTS) - shown->pages.begin();
        const uint kind = shown->tile_kind != ABSENT
                              ? shown->tile_kind
                              : shown->plot->members[(page * PAGE_SLOTS) + (slot % PAGE_SLOTS)].kind;
        return prototypes[(stock->kinds[kind].nearest * stock->parts_per_member) + instance - first_instance_of(slot)]
            .material;
    }
    return 0;
}

}  // namespace dapple
