import { inRegister, mulAdd, splat } from './lanes'

/** Does only multiply-adds, 48 per iteration. The benchmark times it to measure the processor's peak speed. */
export function multiplyAddsOnly(turns: i32): f32 {
  const x = inRegister(splat<f32>(1e-3))
  let a = inRegister(splat<f32>(1))
  let b = inRegister(splat<f32>(2))
  let c = inRegister(splat<f32>(3))
  let d = inRegister(splat<f32>(4))
  let e = inRegister(splat<f32>(5))
  let f = inRegister(splat<f32>(6))
  let g = inRegister(splat<f32>(7))
  let h = inRegister(splat<f32>(8))
  let i = inRegister(splat<f32>(9))
  let j = inRegister(splat<f32>(10))
  let k = inRegister(splat<f32>(11))
  let l = inRegister(splat<f32>(12))
  for (let turn = 0; turn < turns; turn++) {
    a = mulAdd<f32>(x, x, a)
    b = mulAdd<f32>(x, x, b)
    c = mulAdd<f32>(x, x, c)
    d = mulAdd<f32>(x, x, d)
    e = mulAdd<f32>(x, x, e)
    f = mulAdd<f32>(x, x, f)
    g = mulAdd<f32>(x, x, g)
    h = mulAdd<f32>(x, x, h)
    i = mulAdd<f32>(x, x, i)
    j = mulAdd<f32>(x, x, j)
    k = mulAdd<f32>(x, x, k)
    l = mulAdd<f32>(x, x, l)
  }
  const sum = mulAdd<f32>(
    mulAdd<f32>(mulAdd<f32>(a, b, c), d, e),
    mulAdd<f32>(mulAdd<f32>(f, g, h), i, j),
    f32x4.add(k, l)
  )
  return f32x4.extract_lane(sum, 0)
}
