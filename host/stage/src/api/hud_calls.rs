//! Where the calls of `Widget` and `Canvas` lead.

macro_rules! widget_calls {
    () => {
        fn widget_label(&mut self, call: C, text: &str) -> Result<Widget> {
            widget(self, call, Sort::Label, "", text)
        }

        fn widget_bar(&mut self, call: C) -> Result<Widget> {
            widget(self, call, Sort::Bar, "", "")
        }

        fn widget_image(&mut self, call: C, texture: Texture) -> Result<Widget> {
            let picture = self.stage().0.textures[texture.0].clone();
            widget(self, call, Sort::Image(picture), "", "")
        }

        fn widget_button(&mut self, call: C, name: &str, text: &str) -> Result<Widget> {
            widget(self, call, Sort::Button, name, text)
        }

        fn widget_panel(&mut self, call: C) -> Result<Widget> {
            widget(self, call, Sort::Panel, "", "")
        }

        fn widget_row(&mut self, call: C) -> Result<Widget> {
            widget(self, call, Sort::Row, "", "")
        }

        fn widget_column(&mut self, call: C) -> Result<Widget> {
            widget(self, call, Sort::Column, "", "")
        }

        fn widget_scroll(&mut self, call: C, height: f32) -> Result<Widget> {
            let size = [0.0, within("a list's height", height, 0.0, 1e5)?];
            let made = widget(self, call, Sort::Scroll(0), "", "");
            made.inspect(|it| self.stage().0.widgets[it.0].size = size)
        }

        fn widget_dialog(&mut self, call: C, name: &str) -> Result<Widget> {
            widget(self, call, Sort::Dialog, name, "")
        }

        fn widget_text_input(&mut self, call: C, name: &str, placeholder: &str) -> Result<Widget> {
            widget(self, call, Sort::TextInput(hud::text(placeholder)?), name, "")
        }

        fn widget_checkbox(&mut self, call: C, name: &str, text: &str) -> Result<Widget> {
            widget(self, call, Sort::Checkbox, name, text)
        }

        fn widget_slider(
            &mut self,
            call: C,
            name: &str,
            min: f32,
            max: f32,
            step: f32,
        ) -> Result<Widget> {
            widget(self, call, Sort::Slider(Steps::new(min, max, step)?), name, "")
        }

        fn widget_choice(&mut self, call: C, name: &str, options: Vec<String>) -> Result<Widget> {
            let options = Options::new(call, options)?;
            widget(self, call, Sort::Choice(options), name, "")
        }

        fn widget_canvas(&mut self, call: C, canvas: Canvas, size: Vec2) -> Result<Widget> {
            let size = each_within("a widget's size", size.to_array(), 0.0, 1e5)?;
            let canvas = self.stage().0.canvases[canvas.0].clone();
            let made = widget(self, call, Sort::Canvas(canvas), "", "");
            made.inspect(|it| self.stage().0.widgets[it.0].size = size)
        }

        fn widget_set_parent(&mut self, _: C, this: Widget, parent: Widget) -> Result {
            self.stage().0.enclose(this.0, parent.0)
        }

        fn widget_place(&mut self, _: C, this: Widget, anchor: Anchor, offset: Vec2) -> Result {
            let offset = each_within("an offset", offset.to_array(), -1e9, 1e9)?;
            let state = &mut self.stage().0.widgets[this.0];
            (state.parent, state.anchor, state.offset) =
                (None, known(anchor, anchor.0, Anchor::Free.0)?, offset);
            Ok(())
        }

        fn widget_text(&mut self, _: C, this: Widget) -> Result<String> {
            Ok(self.stage().0.widgets[this.0].text.clone())
        }

        fn widget_set_text(&mut self, _: C, this: Widget, value: &str) -> Result {
            hud::text(value).map(|text| self.stage().0.widgets[this.0].rewrite(text))
        }

        fn widget_tooltip(&mut self, _: C, this: Widget) -> Result<String> {
            Ok(self.stage().0.widgets[this.0].tooltip.clone())
        }

        fn widget_set_tooltip(&mut self, _: C, this: Widget, value: &str) -> Result {
            hud::text(value).map(|text| self.stage().0.widgets[this.0].tooltip = text)
        }

        properties!(Widget, |stage, key, value| {
            widget_text_size, widget_set_text_size: f32 = stage.widgets[key].text_size, within("a text's size", value, 8.0, 96.0)?;
            widget_value, widget_set_value: f32 = stage.widgets[key].value, stage.widgets[key].checked_value(value)?;
            widget_colour, widget_set_colour: Vec4 = stage.widgets[key].colour, numbers::colour(value)?;
            widget_size, widget_set_size: Vec2 = stage.widgets[key].size,
                each_within("a widget's size", value.to_array(), 0.0, 1e5)?;
            widget_visible, widget_set_visible: bool = stage.widgets[key].is_visible, value;
            widget_enabled, widget_set_enabled: bool = stage.widgets[key].is_enabled, value;
            widget_checked, widget_set_checked: bool = stage.widgets[key].is_checked, value;
            widget_selected, widget_set_selected: u32 = stage.widgets[key].selected, stage.widgets[key].checked_option(value)?;
            widget_accent, widget_set_accent: Vec4 = stage.widgets[key].accent, numbers::colour(value)?;
            widget_align, widget_set_align: Align = stage.widgets[key].align, known(value, value.0, Align::Stretch.0)?;
            widget_text_align, widget_set_text_align: Align = stage.widgets[key].text_align,
                known(value, value.0, Align::Stretch.0)?;
            widget_grow, widget_set_grow: f32 = stage.widgets[key].grow, within("a widget's `grow`", value, 0.0, 1e3)?;
            widget_wrap, widget_set_wrap: f32 = stage.widgets[key].wrap, within("a widget's `wrap`", value, 0.0, 1e5)?;
            widget_layer, widget_set_layer: i32 = stage.widgets[key].layer, within("a layer", value as f32, -100.0, 100.0)? as i32;
        });

        fn widget_set_options(&mut self, call: C, this: Widget, options: Vec<String>) -> Result {
            self.stage().0.widgets[this.0].set_options(Options::new(call, options)?)
        }

        fn widget_set_texture(&mut self, _: C, this: Widget, texture: Texture) -> Result {
            let (stage, _) = self.stage();
            stage.widgets[this.0].set_picture(stage.textures[texture.0].clone())
        }

        fn widget_focus(&mut self, _: C, this: Widget) -> Result {
            let (stage, _) = self.stage();
            if !stage.widgets[this.0].is_interactive() {
                return Err(numbers::invalid("only a button or an input can have the focus"));
            }
            stage.give_focus(this.0);
            Ok(())
        }

        fn widget_is_focused(&mut self, _: C, this: Widget) -> Result<bool> {
            Ok(self.stage().0.is_focused(this.0))
        }
    };
}

/// For each call that changes one canvas: its name, its parameters and what it does.
macro_rules! drawing {
    (|$call:ident, $canvas:ident| $($name:ident($($parameter:ident: $type:ty),*) => $work:expr;)*) => {$(
        fn $name(&mut self, $call: C, this: Canvas, $($parameter: $type),*) -> Result {
            let $canvas = &mut *self.stage().0.canvases[this.0].borrow_mut();
            $work
        }
    )*};
}

macro_rules! canvas_calls {
    () => {
        fn canvas_create(&mut self, call: C) -> Result<Canvas> {
            self.stage().0.canvases.add(CanvasState::shared(call)?, call, Price::WIDGET).map(Canvas)
        }

        drawing! { |_call, it|
            canvas_clear() => { it.clear(); Ok(()) };
            canvas_save() => it.save();
            canvas_restore() => it.restore();
            canvas_translate(by: Vec2) => it.translate(canvas::point(by)?);
            canvas_rotate(radians: f32) => it.rotate(radians);
            canvas_scale(factor: f32) => it.scale(factor);
        }

        drawing! { |call, it|
            canvas_clip_rectangle(corner: Vec2, size: Vec2) => it.clip(call, canvas::rectangle(corner, size)?);
            canvas_clip_circle(centre: Vec2, radius: f32) => it.clip(call, it.circle(canvas::point(centre)?, radius)?);
            canvas_rectangle(corner: Vec2, size: Vec2, colour: Vec4) =>
                it.fill(call, [canvas::rectangle(corner, size)?], numbers::colour(colour)?);
            canvas_circle(centre: Vec2, radius: f32, colour: Vec4) =>
                it.fill(call, [it.circle(canvas::point(centre)?, radius)?], numbers::colour(colour)?);
            canvas_ring(centre: Vec2, radius: f32, width: f32, colour: Vec4) =>
                it.fill(call, it.ring(canvas::point(centre)?, radius, width)?, numbers::colour(colour)?);
            canvas_line(points: Vec<Vec2>, width: f32, colour: Vec4) =>
                it.fill(call, it.line(&points, width)?, numbers::colour(colour)?);
            canvas_polygon(corners: Vec<Vec2>, colour: Vec4) => {
                let pieces = CanvasState::polygon(call, &corners)?;
                it.fill(call, pieces, numbers::colour(colour)?)
            };
            canvas_text(text: &str, at: Vec2, size: f32, colour: Vec4, upright: bool) => {
                let words = Words {
                    text: hud::text(text)?,
                    at: canvas::point(at)?.into(),
                    size: within("a text's size", size, 8.0, 96.0)?,
                    along: (!upright).then_some([1.0, 0.0]),
                    colour: numbers::colour(colour)?,
                    clip: None,
                };
                it.add(call, [Mark::Text(words)], &[])
            };
        }

        fn canvas_image(
            &mut self,
            call: C,
            this: Canvas,
            texture: Texture,
            corner: Vec2,
            size: Vec2,
            tint: Vec4,
        ) -> Result {
            let (stage, _) = self.stage();
            let mark = Mark::Shape(canvas::rectangle(corner, size)?, numbers::colour(tint)?, Some(0));
            let pictures = std::slice::from_ref(&stage.textures[texture.0]);
            stage.canvases[this.0].borrow_mut().add(call, [mark], pictures)
        }

        fn canvas_draw(&mut self, call: C, this: Canvas, other: Canvas) -> Result {
            let (stage, _) = self.stage();
            CanvasState::draw(call, &stage.canvases[this.0], &stage.canvases[other.0])
        }
    };
}
