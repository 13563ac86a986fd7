extends VBoxContainer
## The mods that the game's sources have. Their text goes only into labels, which have no markup.

## The catalog then has the names of the mods that are lacking.
signal sources_arrived

## More mods than this are only counted, until the search is narrower.
const LISTED := 40

var browser: TowbarBrowser

var _screen: TowbarModsScreen
var _search := LineEdit.new()
var _tags := OptionButton.new()
var _update_all := Button.new()
var _note := Label.new()
var _rows := VBoxContainer.new()
var _tag := ""


func _init(screen: TowbarModsScreen, catalog: TowbarCatalog) -> void:
	name = "Browse"
	_screen = screen
	browser = TowbarBrowser.of(catalog)
	_search.placeholder_text = "Search"
	_search.size_flags_horizontal = SIZE_EXPAND_FILL
	_search.text_changed.connect(func(_text: String) -> void: show_results())
	_tags.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_tags.fit_to_longest_item = false
	_tags.item_selected.connect(_choose_tag)
	_update_all.text = "Update all"
	_update_all.pressed.connect(browser.update.bind(""))
	var refresh := Button.new()
	refresh.text = "Refresh"
	refresh.pressed.connect(browser.refresh)
	var bar := HBoxContainer.new()
	for part: Control in [_search, _tags, refresh, _update_all]:
		bar.add_child(part)
	_note.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_rows.size_flags_horizontal = SIZE_EXPAND_FILL
	_rows.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_rows.add_theme_constant_override("separation", 10)
	var scroll := ScrollContainer.new()
	scroll.size_flags_vertical = SIZE_EXPAND_FILL
	scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	scroll.follow_focus = true
	scroll.add_child(_rows)
	for part: Control in [bar, _note, scroll]:
		add_child(part)


## Takes in what the browser's jobs have come to.
func poll() -> void:
	var news: Variant = browser.poll()
	if news == null:
		return
	if "sources" in news:
		sources_arrived.emit()
	elif "outcome" in news:
		_screen.change(news.outcome)
	elif news.is_empty:
		_screen.change({"error": "", "notes": [news.proposal]})
	else:
		var verb := tr("Agree and install") if news.needs_consent else tr("Install")
		_screen.confirm(str(news.proposal), verb, browser.accept)


func show_results() -> void:
	var found: Dictionary = browser.search(_search.text, _tag, LISTED)
	var updates: Dictionary = found.updates
	var notes: Array = found.problems
	if found.count > LISTED:
		notes.append(tr("These are the first of %d mods.") % found.count)
	elif found.count == 0:
		notes.append(tr("No mod was found."))
	_note.text = "\n".join(notes)
	_note.visible = not notes.is_empty()
	_update_all.visible = not updates.is_empty()
	var tags: Array = found.tags
	_tags.clear()
	_tags.add_item(tr("All"))
	for tag: String in tags.slice(0, LISTED):
		_tags.add_item(tag)
	_tags.select(tags.find(_tag) + 1)
	for row in _rows.get_children():
		_rows.remove_child(row)
		row.queue_free()
	for offer: Dictionary in found.mods:
		_rows.add_child(_row_of(offer, updates.has(offer.id)))


func _choose_tag(index: int) -> void:
	_tag = _tags.get_item_text(index) if index > 0 else ""
	show_results()


func _row_of(offer: Dictionary, has_update: bool) -> Control:
	var texts := VBoxContainer.new()
	texts.size_flags_horizontal = SIZE_EXPAND_FILL
	texts.add_theme_constant_override("separation", 0)
	texts.add_child(_line("%s  %s" % [offer.name, offer.version]))
	var about := _line("%s · %s" % [offer["size"], offer.description])
	about.add_theme_color_override("font_color", _screen.get_colour(&"faint"))
	texts.add_child(about)
	var button := Button.new()
	button.size_flags_vertical = SIZE_SHRINK_CENTER
	if not offer.is_installed:
		button.text = tr("Get")
		button.pressed.connect(browser.get_mod.bind(offer.id, offer.source))
	else:
		button.text = tr("Update") if has_update else tr("Installed")
		button.disabled = not has_update
		button.pressed.connect(browser.update.bind(offer.id))
	var row := HBoxContainer.new()
	row.add_child(texts)
	row.add_child(button)
	return row


func _line(text: String) -> Label:
	var label := Label.new()
	label.text = text.left(200).replace("\n", " ")
	label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	return label
