;; The body of a script. It counts its ticks in its memory, and puts its object at x = 1000 + that.
(import "rusting" "entity" (func $entity (result i64)))
(import "rusting" "set" (func $set (param i64 i32 i32 i32 i32 i32 i32) (result i32)))
(memory (export "memory") 1)
(data (i32.const 0) "transform" "/position/0" "1000")
(func (export "update") (param f32) (local $at i32)
  (local.set $at (i32.const 24))
  (loop $carry
    (local.set $at (i32.sub (local.get $at) (i32.const 1)))
    (if (i32.eq (i32.load8_u (local.get $at)) (i32.const 57))
      (then (i32.store8 (local.get $at) (i32.const 48)) (br $carry))))
  (i32.store8 (local.get $at) (i32.add (i32.load8_u (local.get $at)) (i32.const 1)))
  (drop (call $set (call $entity)
    (i32.const 0) (i32.const 9) (i32.const 9) (i32.const 11) (i32.const 20) (i32.const 4))))
