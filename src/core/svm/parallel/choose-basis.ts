import { type Matrix, takeMatrixRows } from '../../numeric/matrix'
import { sampleRows, seededRandom, shuffle } from '../../numeric/random'
import { allRows } from '../../table/table'
import type { Formulation } from '../engine'
import { restrictFormulation } from '../formulations/formulations'
import type { Resumable } from '../steps'

/** The sample from which a basis is chosen has this number of rows per basis row, up to `maxSampleSize`. */
const sampledPerBasisRow = 6
const maxSampleSize = 12_000
/**
 * The largest fraction of a basis that may be support vectors. A smooth function needs fewer basis rows if
 * some lie away from the boundary.
 */
const supportShare = 2 / 3

/** Adds a row from each list in turn until the basis has `size` rows, so that small classes are well represented. */
function takeInTurns(lists: Int32Array[], size: number, basis: Set<number>): void {
  const longest = lists.reduce((max, rows) => Math.max(max, rows.length), 0)
  for (let turn = 0; turn < longest; turn++) {
    for (const rows of lists) {
      if (basis.size >= size) return
      if (turn < rows.length) basis.add(rows[turn])
    }
  }
}

/**
 * Chooses `size` rows for a basis. First come the support vectors of an exact fit to a sample, which lie where
 * the function has to bend, and then other rows of the sample. The choice does not depend on C, so one basis
 * serves every cost.
 *
 * @param findSupportVectors Fits the sample, and returns the indexes in it of the support vectors.
 */
export function* chooseBasis(
  { matrix, formulation }: { matrix: Matrix; formulation: Formulation },
  size: number,
  findSupportVectors: (matrix: Matrix, formulation: Formulation) => Resumable<Set<number>>
): Resumable<Set<number>> {
  const usedRows = allRows(matrix.rows).filter((row) => formulation.rowWeights?.[row] !== 0)
  if (usedRows.length <= size) return new Set(usedRows)
  const random = seededRandom(size, 'basis')
  const labels = 'labels' in formulation ? formulation.labels : null
  const byClass = [...Map.groupBy(usedRows, (row) => labels?.[row]).values()]
  const sampleSize = Math.max(size, Math.min(maxSampleSize, sampledPerBasisRow * size))
  const sampleByClass = byClass.map((rows) => {
    // A class keeps its share of the sample, but a small one gets enough rows for an equal part of the basis.
    const share = Math.max(rows.length / usedRows.length, size / sampleSize / byClass.length)
    return shuffle(sampleRows(Int32Array.from(rows), Math.ceil(share * sampleSize), random), random)
  })
  const sample = Int32Array.from(sampleByClass.flatMap((rows) => [...rows])).sort()
  const supportIndexes = yield* findSupportVectors(
    takeMatrixRows(matrix, sample),
    restrictFormulation(formulation, sample)
  )
  const supportRows = new Set(Array.from(supportIndexes, (index) => sample[index]))
  const basis = new Set<number>()
  // Each machine needs rows of both its classes.
  const supportByClass = sampleByClass.map((rows) => rows.filter((row) => supportRows.has(row)))
  takeInTurns(supportByClass, supportShare * size, basis)
  takeInTurns(sampleByClass, size, basis)
  return basis
}
