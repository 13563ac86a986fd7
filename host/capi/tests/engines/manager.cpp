// Uses the manager in the real Dear ImGui as a player would: it reads what was drawn, and clicks.

#include <imgui.h>

#include <iostream>
#include <map>
#include <thread>

#include <towbar/imgui.hpp>

#include "arena.hpp"

namespace {

struct Text {
    std::string words;
    ImVec2 start, end;
};

towbar::ImGuiManager *manager;
towbar::Host *host;
std::function<void()> apply;

void frame(int count = 1) {
    while (count--) {
        ImGui::NewFrame();
        ImGui::SetNextWindowPos({0, 0});
        ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
        ImGui::Begin("Game");
        while (const tb_log_line *const line = host->next_log())
            manager->add_log(*line);
        if (manager->show(*host)) apply();
        ImGui::End();
        ImGui::Render();
    }
}

// Each letter is a quad, whose first corner says where in the font's texture it is.
std::vector<Text> texts() {
    std::map<std::pair<float, float>, const ImFontGlyph *> glyphs;
    for (const ImFontGlyph &glyph : ImGui::GetIO().Fonts->Fonts[0]->Glyphs) {
        if (glyph.Visible && glyph.Codepoint < 127) glyphs[{glyph.U0, glyph.V0}] = &glyph;
    }
    std::vector<Text> all;
    const ImDrawData &data = *ImGui::GetDrawData();
    for (int list = 0; list < data.CmdListsCount; list++) {
        for (const ImDrawVert &corner : data.CmdLists[list]->VtxBuffer) {
            const auto found = glyphs.find({corner.uv.x, corner.uv.y});
            if (found == glyphs.end()) continue;
            const ImFontGlyph &glyph = *found->second;
            const ImVec2 at{corner.pos.x - glyph.X0, corner.pos.y - glyph.Y0};
            const float gap =
                all.empty() || all.back().end.y != at.y ? -1 : at.x - all.back().end.x;
            if (gap != 0 && gap != glyph.AdvanceX) all.push_back({"", at, at});
            if (gap == glyph.AdvanceX) all.back().words += ' ';
            all.back().words += static_cast<char>(glyph.Codepoint);
            all.back().end = {at.x + glyph.AdvanceX, at.y};
        }
    }
    return all;
}

ImVec2 place_of(const std::string &words, ImVec2 by) {
    for (const Text &text : texts()) {
        if (text.words == words) return {text.start.x + by.x, text.start.y + by.y};
    }
    std::cerr << "nothing says `" << words << "` in:\n";
    for (const Text &text : texts())
        std::cerr << text.words << '\n';
    std::exit(1);
}

void drag(ImVec2 from, ImVec2 to) {
    ImGuiIO &io = ImGui::GetIO();
    io.MousePos = from;
    frame(30);
    io.MouseDown[0] = true;
    frame(2);
    io.MousePos = to;
    frame(3);
    io.MouseDown[0] = false;
    frame(4);
}

void click(const std::string &words, ImVec2 by = {3, 6}) {
    drag(place_of(words, by), place_of(words, by));
}

void look(const char *step) {
    std::cout << "== " << step << '\n';
    for (const Text &text : texts()) {
        std::cout << text.words << " | ";
    }
    std::cout << '\n';
}

void wait_for(const std::string &words) {
    for (int tries = 0; tries < 12000; tries++) {
        frame(2);
        for (const Text &text : texts()) {
            if (text.words == words) return frame(2);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    place_of(words, {});
}

void get_mods() {
    click("Browse");
    wait_for("100%s ##Hats 1.0");
    look("the offers");
    click("Get");
    wait_for("Agree and install");
    look("the proposal");
    click("Agree and install");
    wait_for("installed");
    click("Mods");
    look("the list");
}

} // namespace

int main(int count, char **arguments) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {1000, 620};
    io.IniFilename = nullptr;
    io.Fonts->Build();

    towbar::Catalog catalog("home");
    if (count > 1 && tb_catalog_read_game_file(catalog, arguments[1]) != TB_OK) return 1;
    Arena game;
    const towbar::Prepared prepared(towbar::Plan(catalog), Arena::table());
    tb_catalog_check_with(catalog, prepared);
    towbar::Host mods(TB_SERVER, prepared, game);
    towbar::ImGuiManager shown(catalog);
    manager = &shown;
    host = &mods;
    apply = [&] { mods.apply(prepared.next(towbar::Plan(catalog))); };
    mods.start();
    mods.tick();
    frame(3);
    if (count > 1) {
        get_mods();
        return 0;
    }
    look("the list");

    click("needy 1.0 (error)");
    look("a problem");
    click("Enable base");
    look("its fix");

    const ImVec2 by{3, 6}, box{-16, 6}, below{5, 26};
    drag(place_of("fuse 1.0 (stopped)", by), place_of("100%s ##Tuner 1.0", by));
    look("a drag, of a mod that has been stopped");
    click("fuse 1.0 (stopped)", box);
    click("Undo");
    click("Redo");

    click("100%s ##Tuner 1.0");
    click("Later");
    click("loud", below);
    click("Easy");
    click("Hard ##1");
    drag(place_of("speed", below), place_of("speed", {400, 26}));
    click("word", {100, 26});
    io.AddInputCharactersUTF8("er");
    frame(2);
    click("word");
    click("count", {100, 26});
    io.AddInputCharactersUTF8("x");
    frame(2);
    click("count");
    look("settings, and a number that is none");

    click("raw 1.0 (error)");
    click("Allow native code...");
    look("native code");
    click("I trust it");
    click("Conflicts");
    look("conflicts");
    click("Log");
    look("the log");
    mods.stop();
    ImGui::DestroyContext();
}
