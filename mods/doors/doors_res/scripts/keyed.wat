;; Opens the door or shuts it, each time that the player presses `doors.open`.
(module
  (import "rusting" "entity" (func $entity (result i64)))
  (import "rusting" "action" (func $action (param i32 i32) (result i32)))
  (import "rusting" "set" (func $set (param i64 i32 i32 i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "doors.open")
  (data (i32.const 48) "joint") (data (i32.const 64) "/motor/target") (data (i32.const 80) "05")
  (global $is_open (mut i32) (i32.const 0))
  (func (export "update") (param $dt f32)
    (if (i32.and (call $action (i32.const 0) (i32.const 10)) (i32.const 2)) (then
      (global.set $is_open (i32.eqz (global.get $is_open)))
      (drop (call $set (call $entity) (i32.const 48) (i32.const 5) (i32.const 64) (i32.const 13)
        (i32.add (i32.const 80) (global.get $is_open)) (i32.const 1)))))))
