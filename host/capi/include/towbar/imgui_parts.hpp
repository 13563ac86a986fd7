// What the pages of the manager in `imgui.hpp` share. Include that, and not this.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "host.h"

namespace towbar::imgui_detail {

inline std::string copy(const char *text) {
    return text ? text : "";
}

inline std::vector<std::string> lines(const char *text) {
    std::vector<std::string> all;
    for (const char *at = text; at && *at;) {
        const char *const end = at + strcspn(at, "\n");
        all.emplace_back(at, end);
        at = *end ? end + 1 : end;
    }
    return all;
}

// What a catalog lends lasts only until its next call, so a frame draws from these copies.

struct Problem {
    std::string message, place, help, fix, lacking;
    bool is_error;

    explicit Problem(const tb_problem &it)
        : message(copy(it.message)), place(copy(it.place)), help(copy(it.help)), fix(copy(it.fix)),
          lacking(copy(it.lacking)), is_error(it.is_error) {}
};

struct Setting {
    std::string name, label, description, kind, value, usual;
    std::vector<std::string> choices, choice_labels;
    double min, max;

    explicit Setting(const tb_setting &it)
        : name(copy(it.name)), label(copy(it.label)), description(copy(it.description)),
          kind(copy(it.kind)), value(copy(it.value)), usual(copy(it.default_value)),
          choices(lines(it.choices)), choice_labels(lines(it.choice_labels)), min(it.min),
          max(it.max) {
        choice_labels.resize(choices.size());
    }
};

struct Row {
    std::string id, name, version, author, description, kind, library;
    std::vector<std::string> capabilities;
    bool enabled, is_allowed;
    std::vector<Problem> problems;
    std::vector<Setting> settings;

    explicit Row(const tb_mod_row &it)
        : id(copy(it.id)), name(copy(it.name ? it.name : it.id)), version(copy(it.version)),
          author(copy(it.author)), description(copy(it.description)), kind(copy(it.kind)),
          library(copy(it.library_sha256)), capabilities(lines(it.capabilities)),
          enabled(it.enabled), is_allowed(it.is_allowed) {}
};

struct Line {
    tb_level level;
    std::string text;
};

inline ImVec4 colour_of(tb_level level) {
    if (level == TB_ERROR) return {1.0F, 0.45F, 0.4F, 1.0F};
    if (level == TB_WARN) return {0.95F, 0.75F, 0.3F, 1.0F};
    return ImGui::GetStyleColorVec4(level == TB_DEBUG ? ImGuiCol_TextDisabled : ImGuiCol_Text);
}

inline void write(const std::string &text, tb_level level = TB_INFO, bool wraps = true) {
    if (text.empty()) return;
    ImGui::PushStyleColor(ImGuiCol_Text, colour_of(level));
    ImGui::PushTextWrapPos(wraps ? 0.0F : -1.0F);
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

/// Draws text over the item that was just added with no label.
inline void caption(const std::string &text, ImVec2 inset) {
    const ImVec2 corner = ImGui::GetItemRectMin();
    ImDrawList *const list = ImGui::GetWindowDrawList();
    list->PushClipRect(corner, ImGui::GetItemRectMax(), true);
    list->AddText({corner.x + inset.x, corner.y + inset.y}, ImGui::GetColorU32(ImGuiCol_Text),
                  text.c_str());
    list->PopClipRect();
}

inline bool button(const std::string &text) {
    const ImVec2 padding = ImGui::GetStyle().FramePadding, size = ImGui::CalcTextSize(text.c_str());
    const bool is_pressed =
        ImGui::Button("##button", {size.x + 2 * padding.x, size.y + 2 * padding.y});
    caption(text, padding);
    return is_pressed;
}

/// Returns the choice that was picked, if one was. Each choice has a label.
inline const std::string *combo(const std::string &chosen, const std::vector<std::string> &choices,
                                const std::vector<std::string> &labels) {
    const std::string *picked = nullptr;
    const auto label_of = [&](const std::string &choice) -> const std::string & {
        const auto found = std::find(choices.begin(), choices.end(), choice);
        return found == choices.end() ? choice
                                      : labels[static_cast<size_t>(found - choices.begin())];
    };
    const ImVec2 corner = ImGui::GetCursorScreenPos(), padding = ImGui::GetStyle().FramePadding;
    const ImVec2 end{corner.x + ImGui::CalcItemWidth() - ImGui::GetFrameHeight(),
                     corner.y + ImGui::GetFrameHeight()};
    ImDrawList *const list = ImGui::GetWindowDrawList();
    if (ImGui::BeginCombo("##choice", nullptr)) {
        for (const std::string &choice : choices) {
            ImGui::PushID(static_cast<int>(&choice - choices.data()));
            if (ImGui::Selectable("##it", choice == chosen, 0, {0, ImGui::GetTextLineHeight()}))
                picked = &choice;
            caption(labels[static_cast<size_t>(&choice - choices.data())], {padding.x, 1});
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
    list->PushClipRect(corner, end, true);
    list->AddText({corner.x + padding.x, corner.y + padding.y}, ImGui::GetColorU32(ImGuiCol_Text),
                  label_of(chosen).c_str());
    list->PopClipRect();
    return picked;
}

} // namespace towbar::imgui_detail
