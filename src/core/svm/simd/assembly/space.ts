// How rows are laid out. A record is one row: its dense cells, then a count of its categories that
// have a level, then one byte for each category's level. A panel is 16 records, cell by cell.
import { PANEL, wordAt } from './lanes'

/** In the order of `kernelKinds`. */
export const enum Kind { Linear, Polynomial, Rbf, Sigmoid }

/** A record's code for "no level". Panels store one less, so that two absent levels never match. */
const ABSENT: u8 = 255

@unmanaged
export class Space {
  double: bool
  kind: Kind
  dense: usize
  categories: usize
  recordBytes: usize
  panelBytes: usize
  degree: i32
  gamma: f64
  coef0: f64
}

export function describeSpace(
  space: Space, double: bool, kind: Kind, dense: usize, categories: usize, recordBytes: usize,
  gamma: f64, coef0: f64, degree: i32
): void {
  space.double = double
  space.kind = kind
  space.dense = dense
  space.categories = categories
  space.recordBytes = recordBytes
  space.panelBytes = recordBytes * PANEL
  space.gamma = gamma
  space.coef0 = coef0
  space.degree = degree
}

/** Lays out the records at the listed addresses as panels. The last one fills any spare lanes. */
export function packPanels(space: Space, records: usize, count: usize, panels: usize): void {
  if (space.double) pack<f64>(space, records, count, panels)
  else pack<f32>(space, records, count, panels)
}

function pack<T>(space: Space, records: usize, count: usize, panels: usize): void {
  const denseBytes = space.dense * sizeof<T>()
  const codes = space.categories ? space.categories + 1 : 0
  const padded = (count + PANEL - 1) & ~(PANEL - 1)
  for (let row: usize = 0; row < padded; row++) {
    const record = wordAt(records, min(row, count - 1))
    const panel = panels + (row / PANEL) * space.panelBytes
    const cells = panel + (row % PANEL) * sizeof<T>()
    for (let at: usize = 0; at < denseBytes; at += sizeof<T>()) store<T>(cells + at * PANEL, load<T>(record + at))
    const levels = panel + denseBytes * PANEL + (row % PANEL)
    for (let at: usize = 0; at < codes; at++)
      store<u8>(levels + at * PANEL, min<u8>(load<u8>(record + denseBytes + at), ABSENT - 1))
  }
}
