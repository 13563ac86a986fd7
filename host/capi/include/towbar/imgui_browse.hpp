// The page of the manager in `imgui.hpp` that gets mods. Include that, and not this.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "host.h"
#include "imgui_parts.hpp"

namespace towbar::imgui_detail {

class Browser {
public:
    explicit Browser(tb_catalog *catalog) : catalog_(catalog) {}

    bool has_sources() const { return tb_catalog_source(catalog_, 0) != nullptr; }

    bool has_update(const std::string &id) const {
        return std::find(outdated_.begin(), outdated_.end(), id) != outdated_.end();
    }

    /// Call it once the catalog has changed.
    void read() {
        count_ = tb_catalog_search(catalog_, words_.data(), "");
        outdated_.clear();
        for (size_t index = 0; const tb_outdated *const it = tb_catalog_outdated(catalog_, index);
             index++) {
            if (it->latest) outdated_.emplace_back(it->id);
        }
    }

    tb_arrival poll() {
        tb_catalog_follow_sources(catalog_);
        const tb_arrival arrival = tb_catalog_poll(catalog_);
        if (arrival == TB_ARRIVAL_SOURCES) read();
        if (arrival == TB_ARRIVAL_PROPOSAL) ImGui::OpenPopup("###proposal");
        return arrival;
    }

    /// The bar of a download, and the question before it.
    void show_jobs() {
        if (const float fraction = tb_catalog_progress(catalog_); fraction > 0) {
            ImGui::ProgressBar(fraction, {ImGui::GetFontSize() * 20, 0});
            ImGui::SameLine();
            if (button("cancel")) tb_catalog_cancel(catalog_);
        }
        ImGui::SetNextWindowSize({ImGui::GetFontSize() * 36, 0});
        if (!ImGui::BeginPopupModal((say("get-question") + "###proposal").c_str())) return;
        const tb_proposal *const proposal = tb_catalog_proposal(catalog_);
        const bool is_empty = !proposal || proposal->is_empty,
                   needs_consent = proposal && proposal->needs_consent;
        write(proposal ? proposal->text : "");
        const bool is_refused = button("cancel");
        ImGui::SameLine();
        const bool is_accepted =
            !is_empty && button(needs_consent ? "trust-agree-and-install" : "install-it-all");
        if (is_refused || is_accepted) {
            (is_accepted ? tb_catalog_accept : tb_catalog_cancel)(catalog_);
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }

    void show() {
        ImGui::SetNextItemWidth(ImGui::GetFontSize() * 16);
        if (ImGui::InputText(say("search").c_str(), words_.data(), words_.size())) read();
        ImGui::SameLine();
        if (button("refresh")) tb_catalog_refresh_sources(catalog_);
        if (!outdated_.empty()) {
            ImGui::SameLine();
            if (button("update-all")) tb_catalog_update(catalog_, "");
        }
        for (size_t index = 0;
             const tb_problem *const it = tb_catalog_source_problem(catalog_, index); index++)
            write(it->message, TB_WARN);
        if (count_ == 0)
            return write(say(tb_catalog_progress(catalog_) < 0 ? "none-found" : "refreshing"));
        ImGui::BeginChild("offers");
        ImGuiListClipper clipper;
        for (clipper.Begin(static_cast<int>(count_)); clipper.Step();) {
            for (int at = clipper.DisplayStart; at < clipper.DisplayEnd; at++)
                show_offer(at);
        }
        ImGui::EndChild();
    }

private:
    tb_catalog *catalog_;
    std::array<char, 200> words_{};
    size_t count_ = 0;
    std::vector<std::string> outdated_;

    std::string say(const char *key) const { return copy(tb_catalog_text(catalog_, key, "")); }

    bool button(const char *key) const { return ImGui::Button(say(key).c_str()); }

    /// Each takes two lines, whatever its texts hold.
    void show_offer(int index) const {
        const tb_offer &offer = *tb_catalog_offer(catalog_, static_cast<size_t>(index));
        const auto first_line = [](const std::string &text) {
            return ' ' + text.substr(0, std::min<size_t>(text.find('\n'), 200));
        };
        const std::string id = offer.id, source = offer.source;
        const std::string title = first_line(offer.name) + first_line(offer.version),
                          about = first_line(offer.description);
        const bool is_installed = offer.is_installed;
        ImGui::PushID(index);
        ImGui::AlignTextToFramePadding();
        if (!is_installed) {
            if (button("get")) tb_catalog_get(catalog_, id.c_str(), source.c_str());
        } else if (has_update(id)) {
            if (button("update")) tb_catalog_update(catalog_, id.c_str());
        } else {
            write(say("is-installed"), TB_DEBUG, false);
        }
        ImGui::SameLine();
        write(title, TB_INFO, false);
        write(about, TB_DEBUG, false);
        ImGui::PopID();
    }
};

} // namespace towbar::imgui_detail
