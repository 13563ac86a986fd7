// The mod manager for Dear ImGui 1.86 or later, over the C API. Include it after `imgui.h`.
//
//     towbar::ImGuiManager manager(catalog);
//     ...
//     while (const tb_log_line *line = tb_host_next_log(host)) manager.add_log(*line);
//     if (ImGui::Begin("Mods") && manager.show(host)) { /* prepare the catalog's plan, and apply it
//     */ } ImGui::End();
//
// A mod's text is never a format or a label here, so `%` and `##` in it mean nothing.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <functional>
#include <iomanip>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "host.h"
#include "imgui_browse.hpp"
#include "imgui_parts.hpp"

namespace towbar {

/// The player's mods: their list and order, their problems with fixes, their settings, and the log.
/// If the catalog has sources, the player can get mods from those.
class ImGuiManager {
public:
    /// The catalog must outlive it. Call `tb_catalog_check_with` first, for all the problems.
    explicit ImGuiManager(tb_catalog *catalog) : catalog_(catalog), browser_(catalog) { read(); }

    /// Keeps a line for the log's tab. Only the latest 2,000 are kept.
    void add_log(const tb_log_line &line) {
        log_.push_back({line.level, imgui_detail::copy(line.printable)});
        if (log_.size() > 2000) log_.pop_front();
    }

    /// Draws into the current window. With a host, it shows how each mod is doing. Returns whether
    /// the catalog's plan may have changed, so that the game should apply it between ticks.
    bool show(tb_host *host = nullptr) {
        ImGui::PushID(this);
        const tb_arrival arrival = browser_.poll();
        if (arrival == TB_ARRIVAL_INSTALLED || arrival == TB_ARRIVAL_FAILURE)
            tell(arrival == TB_ARRIVAL_FAILURE);
        if (arrival == TB_ARRIVAL_INSTALLED) read();
        show_toolbar();
        browser_.show_jobs();
        if (ImGui::BeginTabBar("tabs")) {
            tab("tab-mods", [&] { show_mods(host); });
            if (browser_.has_sources()) tab("tab-browse", [&] { browser_.show(); });
            tab("tab-conflicts", [&] { show_conflicts(); });
            tab("tab-log", [&] { show_log(); });
            ImGui::EndTabBar();
        }
        ImGui::PopID();
        return make_edit() || arrival == TB_ARRIVAL_INSTALLED;
    }

private:
    using Row = imgui_detail::Row;
    using Setting = imgui_detail::Setting;

    tb_catalog *catalog_;
    imgui_detail::Browser browser_;
    std::vector<Row> rows_;
    std::vector<imgui_detail::Problem> notices_;
    std::vector<std::string> profiles_, conflicts_, languages_, language_names_;
    std::string language_, profile_, selected_, outcome_;
    bool is_unsorted_ = false, has_failed_ = false, shows_only_problems_ = false;
    double next_look_ = 0;
    std::deque<imgui_detail::Line> log_;
    ImGuiTextFilter mod_filter_, log_filter_;
    /// What the player has asked for in this frame. It is done once the frame is drawn.
    std::function<tb_status()> edit_;
    /// The setting that is being typed or dragged, and its value so far.
    ImGuiID drafted_ = 0;
    std::string draft_;

    /// The manager's own text, which a game's pack or a mod may have translated.
    std::string say(const char *key, const std::string &name = "") const {
        return imgui_detail::copy(tb_catalog_text(catalog_, key, name.c_str()));
    }

    bool button(const char *key) const { return ImGui::Button(say(key).c_str()); }

    template <class Body>
    void tab(const char *key, Body body) {
        if (!ImGui::BeginTabItem(say(key).c_str())) return;
        body();
        ImGui::EndTabItem();
    }

    void read() {
        rows_.clear();
        notices_.clear();
        profiles_.clear();
        conflicts_.clear();
        for (size_t place = 0; const tb_mod_row *const found = tb_catalog_row(catalog_, place);
             place++) {
            Row &row = rows_.emplace_back(*found);
            while (const auto *it = tb_catalog_problem(catalog_, place, row.problems.size()))
                row.problems.emplace_back(*it);
            while (const auto *it = tb_catalog_setting(catalog_, place, row.settings.size()))
                row.settings.emplace_back(*it);
        }
        while (const auto *it = tb_catalog_notice(catalog_, notices_.size()))
            notices_.emplace_back(*it);
        while (const char *it = tb_catalog_profile(catalog_, profiles_.size()))
            profiles_.emplace_back(it);
        while (const auto *it = tb_catalog_conflict(catalog_, conflicts_.size())) {
            const std::string path = it->path, winner = it->winner;
            conflicts_.push_back(path + ": " +
                                 say("file-winner", winner.empty() ? say("the-game") : winner));
        }
        language_.clear();
        languages_ = {""};
        language_names_ = {say("system-language")};
        while (const auto *it = tb_catalog_language(catalog_, languages_.size() - 1)) {
            languages_.emplace_back(it->tag);
            language_names_.emplace_back(it->name);
            if (it->is_chosen) language_ = it->tag;
        }
        profile_ = imgui_detail::copy(tb_catalog_active_profile(catalog_));
        is_unsorted_ = tb_catalog_sort_move(catalog_, 0) != nullptr;
        browser_.read();
    }

    /// Shows what has come of the last change.
    void tell(bool has_failed) {
        has_failed_ = has_failed;
        outcome_ = has_failed ? tb_last_error() : "";
        for (size_t index = 0;
             const char *it = has_failed ? nullptr : tb_catalog_message(catalog_, index); index++)
            outcome_.append(index ? " " : "").append(it);
    }

    bool make_edit() {
        bool has_changed = false;
        if (edit_) {
            tell(std::exchange(edit_, nullptr)() != TB_OK);
            has_changed = !has_failed_;
        } else if (ImGui::GetTime() >= next_look_) {
            // Another program may have installed a mod.
            next_look_ = ImGui::GetTime() + 1;
            has_changed = tb_catalog_refresh(catalog_);
        }
        if (has_changed) read();
        return has_changed;
    }

    void show_toolbar() {
        ImGui::SetNextItemWidth(ImGui::GetFontSize() * 10);
        if (const std::string *name = imgui_detail::combo(profile_, profiles_, profiles_)) {
            edit_ = [this, name] { return tb_catalog_switch_profile(catalog_, name->c_str()); };
        }
        ImGui::SameLine();
        if (button("undo")) edit_ = [this] { return tb_catalog_undo(catalog_); };
        ImGui::SameLine();
        if (button("redo")) edit_ = [this] { return tb_catalog_redo(catalog_); };
        if (is_unsorted_) {
            ImGui::SameLine();
            if (button("sort-by-needs")) edit_ = [this] { return tb_catalog_sort(catalog_); };
        }
        show_languages();
        // It always takes a line, so that nothing moves under the mouse after a click.
        imgui_detail::write(outcome_.empty() ? " " : outcome_, has_failed_ ? TB_ERROR : TB_DEBUG);
        for (const auto &notice : notices_)
            imgui_detail::write(notice.message, TB_WARN);
    }

    void show_languages() {
        ImGui::SameLine();
        ImGui::PushID("language");
        ImGui::SetNextItemWidth(ImGui::GetFontSize() * 10);
        if (const std::string *tag = imgui_detail::combo(language_, languages_, language_names_)) {
            edit_ = [this, tag] { return tb_catalog_set_language(catalog_, tag->c_str()); };
        }
        ImGui::PopID();
    }

    void show_mods(tb_host *host) {
        if (rows_.empty()) return imgui_detail::write(say("none-installed"));
        ImGui::BeginChild("list", {ImGui::GetContentRegionAvail().x * 0.45F, 0});
        mod_filter_.Draw(say("search").c_str(), ImGui::GetFontSize() * 10);
        for (size_t place = 0; place < rows_.size(); place++) {
            const Row &row = rows_[place];
            if (mod_filter_.PassFilter((row.name + ' ' + row.id).c_str())) show_row(place, host);
        }
        ImGui::EndChild();
        ImGui::SameLine();
        ImGui::BeginChild("details");
        const auto chosen = std::find_if(rows_.begin(), rows_.end(),
                                         [&](const Row &it) { return it.id == selected_; });
        show_details(chosen == rows_.end() ? 0 : static_cast<size_t>(chosen - rows_.begin()), host);
        ImGui::EndChild();
    }

    /// Null unless the host has stopped it.
    static const char *fault_of(const Row &row, tb_host *host) {
        const size_t number = host ? tb_host_find(host, row.id.c_str()) : TB_NO_MOD;
        const tb_mod_status *const status =
            number == TB_NO_MOD ? nullptr : tb_host_status(host, number);
        return status && status->state == TB_MOD_STOPPED ? status->reason : nullptr;
    }

    void move(const std::string &id, size_t place) {
        edit_ = [this, id, place] { return tb_catalog_move(catalog_, id.c_str(), place); };
    }

    void show_row(size_t place, tb_host *host) {
        const Row &row = rows_[place];
        ImGui::PushID(static_cast<int>(place));
        if (bool is_on = row.enabled; ImGui::Checkbox("##on", &is_on)) {
            edit_ = [this, &row, is_on] {
                return (is_on ? tb_catalog_enable : tb_catalog_disable)(catalog_, row.id.c_str());
            };
        }
        ImGui::SameLine();
        if (ImGui::Selectable("##name", row.id == selected_, 0, {0, ImGui::GetFrameHeight()}))
            selected_ = row.id;
        const bool is_stopped = fault_of(row, host), has_problems = !row.problems.empty();
        const bool has_error = is_stopped || (has_problems && row.problems[0].is_error);
        // The mark says in words what the colour does.
        const char *const key = is_stopped  ? "mark-stopped"
                                : has_error ? "mark-error"
                                            : "mark-warning";
        const std::string mark = is_stopped || has_problems ? " (" + say(key) + ")" : "";
        ImGui::PushStyleColor(ImGuiCol_Text, imgui_detail::colour_of(has_error      ? TB_ERROR
                                                                     : has_problems ? TB_WARN
                                                                                    : TB_INFO));
        imgui_detail::caption(
            row.name + ' ' + row.version + mark,
            {ImGui::GetStyle().ItemSpacing.x, ImGui::GetStyle().FramePadding.y - 1});
        ImGui::PopStyleColor();
        if (ImGui::BeginDragDropSource()) {
            ImGui::SetDragDropPayload("towbar mod", row.id.c_str(), row.id.size() + 1);
            imgui_detail::write(row.name, TB_INFO, false);
            ImGui::EndDragDropSource();
        }
        if (ImGui::BeginDragDropTarget()) {
            if (const ImGuiPayload *dropped = ImGui::AcceptDragDropPayload("towbar mod")) {
                move(static_cast<const char *>(dropped->Data), place);
            }
            ImGui::EndDragDropTarget();
        }
        ImGui::PopID();
    }

    void show_details(size_t place, tb_host *host) {
        using imgui_detail::write;
        const Row &row = rows_[place];
        selected_ = row.id;
        ImGui::PushID(id_of(row.id));
        write(row.name + (row.author.empty() ? "" : ", " + say("by-author", row.author)));
        write(row.description, TB_DEBUG);
        for (const std::string &capability : row.capabilities)
            write(say("trust-may-use", capability), TB_DEBUG);
        if (browser_.has_update(row.id) && button("update"))
            tb_catalog_update(catalog_, row.id.c_str());
        if (button("earlier") && place > 0) move(row.id, place - 1);
        ImGui::SameLine();
        if (button("later") && place + 1 < rows_.size()) move(row.id, place + 1);
        write(imgui_detail::copy(fault_of(row, host)), TB_ERROR);
        for (size_t index = 0; index < row.problems.size(); index++)
            show_problem(place, index);
        if (row.kind == "native" && !row.is_allowed && !row.library.empty()) ask_for_trust(row);
        for (const Setting &setting : row.settings)
            show_setting(row, setting);
        ImGui::PopID();
    }

    /// A text as an id, in which `###` must not count.
    static int id_of(const std::string &text) {
        return static_cast<int>(std::hash<std::string>{}(text));
    }

    void show_problem(size_t place, size_t index) {
        const imgui_detail::Problem &problem = rows_[place].problems[index];
        ImGui::Separator();
        imgui_detail::write(problem.message, problem.is_error ? TB_ERROR : TB_WARN);
        if (!problem.place.empty() && ImGui::IsItemHovered())
            ImGui::SetTooltip("%s", problem.place.c_str());
        if (problem.fix.empty()) imgui_detail::write(problem.help);
        ImGui::PushID(static_cast<int>(index));
        if (!problem.lacking.empty() && browser_.has_sources() && button("get"))
            tb_catalog_get(catalog_, problem.lacking.c_str(), "");
        if (!problem.fix.empty() && imgui_detail::button(problem.fix)) {
            edit_ = [this, place, index] { return tb_catalog_fix(catalog_, place, index); };
        }
        ImGui::PopID();
    }

    void ask_for_trust(const Row &row) {
        if (button("trust-ask")) ImGui::OpenPopup("Native code");
        ImGui::SetNextWindowSize({ImGui::GetFontSize() * 30, 0});
        if (!ImGui::BeginPopupModal("Native code")) return;
        // By its id, since another mod may have translated its name.
        imgui_detail::write(row.id);
        imgui_detail::write(say("trust-warning"), TB_WARN);
        if (button("cancel")) ImGui::CloseCurrentPopup();
        ImGui::SameLine();
        if (button("trust-agree")) {
            edit_ = [this, &row] {
                return tb_catalog_allow(catalog_, row.id.c_str(), row.library.c_str());
            };
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }

    void show_setting(const Row &row, const Setting &setting) {
        ImGui::Separator();
        ImGui::PushID(id_of(setting.name));
        imgui_detail::write(setting.label);
        imgui_detail::write(setting.description, TB_DEBUG);
        const ImGuiID id = ImGui::GetID("draft");
        std::string value = drafted_ == id ? draft_ : setting.value;
        ImGui::SetNextItemWidth(ImGui::GetFontSize() * 14);
        const bool is_done = edit_value(setting, value);
        if (ImGui::IsItemActive() || (value != setting.value && !is_done)) {
            drafted_ = id;
            draft_ = value;
        } else if (drafted_ == id) {
            drafted_ = 0;
        }
        if (is_done && value != setting.value) {
            edit_ = [this, &row, &setting, value] {
                return tb_catalog_set(catalog_, row.id.c_str(), setting.name.c_str(),
                                      value.c_str());
            };
        }
        if (setting.value != setting.usual) {
            ImGui::SameLine();
            if (button("reset"))
                edit_ = [this, &row, &setting] {
                    return tb_catalog_reset(catalog_, row.id.c_str(), setting.name.c_str());
                };
        }
        ImGui::PopID();
    }

    /// Returns whether the player has finished, so that a drag is one change and one step to undo.
    static bool edit_value(const Setting &setting, std::string &value) {
        if (setting.kind == "bool") {
            bool is_on = value == "true";
            const bool is_pressed = ImGui::Checkbox("##value", &is_on);
            value = is_on ? "true" : "false";
            return is_pressed;
        }
        if (setting.kind == "choice") {
            const std::string *const picked =
                imgui_detail::combo(value, setting.choices, setting.choice_labels);
            if (picked) value = *picked;
            return picked;
        }
        if (setting.kind == "colour") {
            edit_colour(value);
        } else if (std::fabs(setting.min) <= 1e9 && std::fabs(setting.max) <= 1e9) {
            edit_in_range(setting, value);
        } else {
            // The catalog reads numbers and the names of keys, and says what is wrong with them.
            std::vector<char> text(value.begin(), value.end());
            text.resize(value.size() + 4096);
            if (ImGui::InputText("##value", text.data(), text.size())) value = text.data();
        }
        return !ImGui::IsAnyItemActive();
    }

    /// The catalog's numbers have a point, whatever the game's locale.
    static void edit_in_range(const Setting &setting, std::string &value) {
        std::stringstream text(value);
        text.imbue(std::locale::classic());
        double number = 0;
        text >> number;
        const bool is_whole = setting.kind == "integer";
        if (!ImGui::SliderScalar("##value", ImGuiDataType_Double, &number, &setting.min,
                                 &setting.max, is_whole ? "%.0f" : "%.3f"))
            return;
        text = std::stringstream();
        text.imbue(std::locale::classic());
        text << std::setprecision(15)
             << std::clamp(is_whole ? std::round(number) : number, setting.min, setting.max);
        value = text.str();
    }

    static void edit_colour(std::string &value) {
        std::array<float, 4> parts{1, 1, 1, 1};
        for (size_t part = 0; part < 4 && 2 * part + 3 <= value.size(); part++) {
            parts[part] = static_cast<float>(
                              std::strtol(value.substr(2 * part + 1, 2).c_str(), nullptr, 16)) /
                          255;
        }
        if (!ImGui::ColorEdit4("##value", parts.data(), ImGuiColorEditFlags_DisplayHex)) return;
        value = "#";
        for (const float part : parts) {
            const long byte = std::lround(std::clamp(part, 0.0F, 1.0F) * 255);
            value += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
        }
    }

    void show_conflicts() const {
        if (conflicts_.empty()) return imgui_detail::write(say("no-conflicts"));
        show_lines(conflicts_.size(),
                   [&](size_t at) { imgui_detail::write(conflicts_[at], TB_INFO, false); });
    }

    void show_log() {
        log_filter_.Draw(say("search").c_str(), ImGui::GetFontSize() * 10);
        ImGui::SameLine();
        ImGui::Checkbox(say("log-only-problems").c_str(), &shows_only_problems_);
        std::vector<const imgui_detail::Line *> shown;
        for (const auto &line : log_) {
            const bool is_wanted = !shows_only_problems_ || line.level >= TB_WARN;
            if (is_wanted && log_filter_.PassFilter(line.text.c_str())) shown.push_back(&line);
        }
        show_lines(
            shown.size(),
            [&](size_t at) { imgui_detail::write(shown[at]->text, shown[at]->level, false); },
            true);
    }

    /// Only those in view are drawn.
    template <class ShowLine>
    static void show_lines(size_t count, ShowLine show_line, bool follows = false) {
        ImGui::BeginChild("lines", {0, 0}, 0, ImGuiWindowFlags_HorizontalScrollbar);
        ImGuiListClipper clipper;
        for (clipper.Begin(static_cast<int>(count)); clipper.Step();) {
            for (int at = clipper.DisplayStart; at < clipper.DisplayEnd; at++)
                show_line(static_cast<size_t>(at));
        }
        if (follows && ImGui::GetScrollY() >= ImGui::GetScrollMaxY()) ImGui::SetScrollHereY(1);
        ImGui::EndChild();
    }
};

} // namespace towbar
