//! Colours and sizes, for light and dark.

use egui::{Color32, Context, CornerRadius, FontId, Margin, Stroke, Style, TextStyle, Ui, vec2};

#[derive(Clone, Copy)]
pub struct Palette {
    pub page: Color32,
    pub panel: Color32,
    pub raised: Color32,
    pub line: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    /// What white text stands on.
    pub primary: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub error: Color32,
    pub native: Color32,
}

const fn rgb(value: u32) -> Color32 {
    let [_, red, green, blue] = value.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: Palette = Palette {
    page: rgb(0x13161b),
    panel: rgb(0x1b1f26),
    raised: rgb(0x2a303a),
    line: rgb(0x303743),
    text: rgb(0xeef1f5),
    weak: rgb(0xa0aab8),
    accent: rgb(0x6cb0ff),
    primary: rgb(0x2468d4),
    good: rgb(0x5ad19a),
    warning: rgb(0xf2bb5b),
    error: rgb(0xff8585),
    native: rgb(0xd0a2ff),
};

const LIGHT: Palette = Palette {
    page: rgb(0xf5f6f8),
    panel: rgb(0xffffff),
    raised: rgb(0xe6e9ee),
    line: rgb(0xd5dae1),
    text: rgb(0x0c0f14),
    weak: rgb(0x4a5463),
    accent: rgb(0x1257c4),
    primary: rgb(0x2468d4),
    good: rgb(0x12703f),
    warning: rgb(0x855400),
    error: rgb(0xb81a26),
    native: rgb(0x7030c0),
};

impl Palette {
    pub fn of(ui: &Ui) -> Self {
        if ui.visuals().dark_mode { DARK } else { LIGHT }
    }

    /// A background with a hint of a colour.
    pub fn tint(&self, colour: Color32) -> Color32 {
        self.panel.lerp_to_gamma(colour, 0.13)
    }
}

/// Gives a whole context the manager's look, in light and in dark. A game may keep its own.
pub fn set_style(context: &Context) {
    context.all_styles_mut(|style| {
        set_sizes(style);
        set_colours(style);
    });
}

fn set_sizes(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Heading, FontId::proportional(20.0)),
        (TextStyle::Body, FontId::proportional(14.0)),
        (TextStyle::Button, FontId::proportional(14.0)),
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding) = (vec2(8.0, 6.0), vec2(10.0, 4.0));
    (spacing.interact_size.y, spacing.icon_width, spacing.icon_width_inner) = (26.0, 18.0, 10.0);
    (spacing.window_margin, spacing.menu_margin) = (Margin::same(20), Margin::same(8));
    (spacing.scroll.dormant_handle_opacity, spacing.scroll.floating_width) = (0.35, 4.0);
}

fn set_colours(style: &mut Style) {
    let visuals = &mut style.visuals;
    let palette = if visuals.dark_mode { DARK } else { LIGHT };
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
        (palette.panel, palette.panel, palette.raised);
    (visuals.warn_fg_color, visuals.error_fg_color) = (palette.warning, palette.error);
    (visuals.hyperlink_color, visuals.weak_text_color) = (palette.accent, Some(palette.weak));
    visuals.window_stroke = Stroke::new(1.0, palette.line);
    visuals.selection.bg_fill = palette.panel.lerp_to_gamma(palette.accent, 0.28);
    visuals.selection.stroke = Stroke::new(1.0, palette.text);
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke.color = palette.line;
    let states = [
        (&mut widgets.noninteractive, 0.0),
        (&mut widgets.inactive, 0.0),
        (&mut widgets.hovered, 0.08),
        (&mut widgets.open, 0.08),
        (&mut widgets.active, 0.16),
    ];
    for (state, lift) in states {
        let fill = palette.raised.lerp_to_gamma(palette.text, lift);
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, palette.text);
        (state.corner_radius, state.expansion) = (CornerRadius::same(5), 0.0);
    }
}
