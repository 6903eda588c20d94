import { held, madd, splat } from './lanes'

/** For the benchmark: 48 multiply-adds a turn and nothing else, which is the most that a tile could reach. */
export function multiplyAddsOnly(turns: i32): f32 {
  const x = held(splat<f32>(1e-3))
  let a = held(splat<f32>(1)), b = held(splat<f32>(2)), c = held(splat<f32>(3)), d = held(splat<f32>(4))
  let e = held(splat<f32>(5)), f = held(splat<f32>(6)), g = held(splat<f32>(7)), h = held(splat<f32>(8))
  let i = held(splat<f32>(9)), j = held(splat<f32>(10)), k = held(splat<f32>(11)), l = held(splat<f32>(12))
  for (let turn = 0; turn < turns; turn++) {
    a = madd<f32>(x, x, a); b = madd<f32>(x, x, b); c = madd<f32>(x, x, c); d = madd<f32>(x, x, d)
    e = madd<f32>(x, x, e); f = madd<f32>(x, x, f); g = madd<f32>(x, x, g); h = madd<f32>(x, x, h)
    i = madd<f32>(x, x, i); j = madd<f32>(x, x, j); k = madd<f32>(x, x, k); l = madd<f32>(x, x, l)
  }
  const sum = madd<f32>(madd<f32>(madd<f32>(a, b, c), d, e), madd<f32>(madd<f32>(f, g, h), i, j), f32x4.add(k, l))
  return f32x4.extract_lane(sum, 0)
}
