extends RefCounted
## Makes Godot's resources from what Towbar has decoded, and restores the game's own.
##
## A resource is changed in place, so that all which hold it follow. It keeps its size and whether
## it loops, which are the game's to choose.

enum Kind { NONE, PICTURE, WAV, OGG, FONT, MODEL, JSON_FILE, TEXT }

const KINDS: Dictionary[String, Kind] = {
	"png": Kind.PICTURE,
	"jpg": Kind.PICTURE,
	"jpeg": Kind.PICTURE,
	"wav": Kind.WAV,
	"ogg": Kind.OGG,
	"ttf": Kind.FONT,
	"otf": Kind.FONT,
	"glb": Kind.MODEL,
	"gltf": Kind.MODEL,
	"json": Kind.JSON_FILE,
	"txt": Kind.TEXT,
	"md": Kind.TEXT,
	"csv": Kind.TEXT,
}


static func kind_of(path: String) -> Kind:
	return KINDS.get(path.get_extension().to_lower(), Kind.NONE)


## A new resource from a mod's file. It is null if that cannot be used, and the log says why.
static func decode(decoder: TowbarDecoder, path: String) -> Resource:
	var makers: Dictionary[Kind, Array] = {
		Kind.PICTURE: [decoder.decode_picture, _picture],
		Kind.WAV: [decoder.decode_sound, _wav],
		Kind.OGG: [decoder.check_ogg, AudioStreamOggVorbis.load_from_buffer],
		Kind.FONT: [decoder.check_font, _font],
		Kind.MODEL: [decoder.decode_model, _model],
		Kind.JSON_FILE: [decoder.decode_json, _json],
		Kind.TEXT: [decoder.decode_text, text],
	}
	if kind_of(path) not in makers:
		return null
	var read: Callable = makers[kind_of(path)][0]
	var make: Callable = makers[kind_of(path)][1]
	var content: Variant = read.call(path)
	return null if content == null else make.call(content)


static func text(content: String) -> TowbarText:
	var made := TowbarText.new()
	made.text = content
	return made


## Gives one resource the content of another. Returns whether they are of one kind.
static func fill(target: Resource, source: Resource) -> bool:
	if target is Texture2D and source is Texture2D:
		_fill_texture(target as Texture2D, (source as Texture2D).get_image())
	elif target is Image and source is Texture2D:
		(target as Image).copy_from((source as Texture2D).get_image())
	elif target.get_class() != source.get_class():
		return false
	elif target is AudioStreamWAV:
		_fill_wav(target as AudioStreamWAV, source as AudioStreamWAV)
	elif target is FontFile:
		(target as FontFile).clear_cache()
		_copy(target, source, ["data", "hinting"])
	else:
		_copy(target, source, ["packet_sequence", "_bundled", "data"])
	return true


## Gives one of the game's own resources its content back.
static func restore(target: Resource) -> void:
	if target is CompressedTexture2D:
		var texture := target as CompressedTexture2D
		texture.load(texture.load_path)
		return
	var original := ResourceLoader.load(target.resource_path, "", ResourceLoader.CACHE_MODE_IGNORE)
	fill(target, original)


static func _copy(target: Resource, source: Resource, properties: Array[StringName]) -> void:
	for property in properties:
		if property in target:
			target.set(property, source.get(property))
	target.emit_changed()


static func _fill_texture(target: Texture2D, image: Image) -> void:
	RenderingServer.texture_replace(target.get_rid(), RenderingServer.texture_2d_create(image))
	RenderingServer.texture_set_size_override(
		target.get_rid(), target.get_width(), target.get_height()
	)
	target.emit_changed()


static func _fill_wav(target: AudioStreamWAV, source: AudioStreamWAV) -> void:
	# A playback that has begun has no decoder for a compressed format.
	if source.format not in [AudioStreamWAV.FORMAT_8_BITS, AudioStreamWAV.FORMAT_16_BITS]:
		source = _uncompressed(source)
	AudioServer.lock()
	_copy(target, source, ["format", "stereo", "mix_rate", "data", "loop_begin", "loop_end"])
	AudioServer.unlock()


static func _uncompressed(sound: AudioStreamWAV) -> AudioStreamWAV:
	var rate := int(AudioServer.get_mix_rate())
	var playback := sound.instantiate_playback()
	playback.start()
	var samples := StreamPeerBuffer.new()
	for frame in playback.mix_audio(1.0, int(sound.get_length() * rate)):
		samples.put_16(int(clampf(frame.x, -1.0, 1.0) * 32767))
		samples.put_16(int(clampf(frame.y, -1.0, 1.0) * 32767))
	var plain := _wav([rate, samples.data_array])
	var scale := float(rate) / sound.mix_rate
	plain.loop_begin = int(sound.loop_begin * scale)
	plain.loop_end = mini(int(sound.loop_end * scale), plain.loop_end)
	return plain


static func _picture(decoded: Array) -> ImageTexture:
	var width: int = decoded[0]
	var height: int = decoded[1]
	var pixels: PackedByteArray = decoded[2]
	var image := Image.create_from_data(width, height, false, Image.FORMAT_RGBA8, pixels)
	image.fix_alpha_edges()
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


static func _wav(decoded: Array) -> AudioStreamWAV:
	var sound := AudioStreamWAV.new()
	sound.format = AudioStreamWAV.FORMAT_16_BITS
	sound.stereo = true
	sound.mix_rate = decoded[0]
	sound.data = decoded[1]
	sound.loop_end = maxi(0, (sound.data.size() >> 2) - 1)
	return sound


static func _font(bytes: PackedByteArray) -> FontFile:
	var font := FontFile.new()
	# Hints are programs, and those of a mod's font have not been checked.
	font.hinting = TextServer.HINTING_NONE
	font.data = bytes
	return font


static func _model(glb: PackedByteArray) -> PackedScene:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	if document.append_from_buffer(glb, "", state) != OK:
		return null
	var root := document.generate_scene(state)
	if not root:
		return null
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


static func _json(content: String) -> JSON:
	var json := JSON.new()
	return json if json.parse(content) == OK else null
