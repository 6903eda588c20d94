// Dot products that pass over the zeros of one of their rows. That pays where most cells are 0, as in 0/1 columns and
// counts. A zero adds nothing to a sum, so the result is the same to the bit.
import { PANEL, mulAdd } from './lanes'
import { Space } from './space'

/** Adds the products of a centre with two groups of four vectors of rows. A group starts at its panel's norms. */
@inline
function addToTwoGroups<T>(space: Space, centre: usize, groupA: usize, groupB: usize, outA: usize, outB: usize): void {
  let a0 = v128.load(outA)
  let a1 = v128.load(outA, 16)
  let a2 = v128.load(outA, 32)
  let a3 = v128.load(outA, 48)
  let b0 = v128.load(outB)
  let b1 = v128.load(outB, 16)
  let b2 = v128.load(outB, 32)
  let b3 = v128.load(outB, 48)
  const words = centre + space.nonZeroOffset
  const cellCount = space.dense - 1
  for (let first: usize = 0; first < cellCount; first += 32) {
    // Each round takes the lowest bit that is set, and clears it.
    for (let bits = load<u32>(words + first / 8); bits; bits &= bits - 1) {
      const offset = (1 + first + <usize>ctz(bits)) * sizeof<T>()
      const z = v128.load_splat<T>(centre + offset)
      const cellsA = groupA + offset * PANEL
      const cellsB = groupB + offset * PANEL
      a0 = mulAdd<T>(v128.load(cellsA), z, a0)
      a1 = mulAdd<T>(v128.load(cellsA, 16), z, a1)
      a2 = mulAdd<T>(v128.load(cellsA, 32), z, a2)
      a3 = mulAdd<T>(v128.load(cellsA, 48), z, a3)
      b0 = mulAdd<T>(v128.load(cellsB), z, b0)
      b1 = mulAdd<T>(v128.load(cellsB, 16), z, b1)
      b2 = mulAdd<T>(v128.load(cellsB, 32), z, b2)
      b3 = mulAdd<T>(v128.load(cellsB, 48), z, b3)
    }
  }
  v128.store(outA, a0)
  v128.store(outA, a1, 16)
  v128.store(outA, a2, 32)
  v128.store(outA, a3, 48)
  v128.store(outB, b0)
  v128.store(outB, b1, 16)
  v128.store(outB, b2, 32)
  v128.store(outB, b3, 48)
}

/** Adds the dense cells' part of x·z to the sums at `out`, for one centre and `count` consecutive panels. */
export function addNonZeroProducts<T>(space: Space, panels: usize, count: usize, centre: usize, out: usize): void {
  const panelBytes = space.panelBytes
  if (sizeof<T>() == 8) {
    // In double precision, the two groups are the halves of one panel.
    for (let at: usize = 0; at < count; at++) {
      const panel = panels + at * panelBytes
      addToTwoGroups<T>(space, centre, panel, panel + 64, out + at * 128, out + at * 128 + 64)
    }
    return
  }
  for (let at: usize = 0; at < count; at += 2) {
    // A last panel that has no partner is both groups.
    const next = min(at + 1, count - 1)
    addToTwoGroups<T>(space, centre, panels + at * panelBytes, panels + next * panelBytes, out + at * 64, out + next * 64)
  }
}
