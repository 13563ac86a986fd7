;; Slides the door open while anything is in its sensor, whose list is then longer than `[]`.
(module
  (import "rusting" "entity" (func $entity (result i64)))
  (import "rusting" "find" (func $find (param i32 i32) (result i64)))
  (import "rusting" "get" (func $get (param i64 i32 i32 i32 i32 i32 i32) (result i32)))
  (import "rusting" "set" (func $set (param i64 i32 i32 i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "../Sensor") (data (i32.const 16) "collider") (data (i32.const 32) "/touching")
  (data (i32.const 48) "joint") (data (i32.const 64) "/motor/target") (data (i32.const 80) "05")
  (func (export "update") (param $dt f32) (local $is_open i32)
    (local.set $is_open (i32.gt_s
      (call $get (call $find (i32.const 0) (i32.const 9))
        (i32.const 16) (i32.const 8) (i32.const 32) (i32.const 9) (i32.const 0) (i32.const 0))
      (i32.const 2)))
    (drop (call $set (call $entity) (i32.const 48) (i32.const 5) (i32.const 64) (i32.const 13)
      (i32.add (i32.const 80) (local.get $is_open)) (i32.const 1)))))
