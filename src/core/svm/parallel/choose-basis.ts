import { valuesAt } from '../../numeric/arrays'
import { type Matrix, takeMatrixRows } from '../../numeric/matrix'
import { sampleRows, seededRandom, shuffle } from '../../numeric/random'
import { allRows } from '../../table/table'
import type { Formulation } from '../engine'
import type { Resumable } from '../steps'

/** The exact fit that proposes a basis has this many rows for each of the basis's, within the limit. */
const sampledPerRow = 6
const mostSampled = 12_000
/** A smooth function is built more cheaply from rows on either side of its boundary than from those along it. */
const supportShare = 2 / 3

/** Takes a row from each list in turn, so that a small class gives all that it has. */
function inTurns(lists: Iterable<number>[], size: number, into: Set<number>): void {
  let open = lists.map((list) => list[Symbol.iterator]())
  while (open.length > 0 && into.size < size)
    open = open.filter((rows) => {
      const { done, value } = rows.next()
      if (!done && into.size < size) into.add(value)
      return !done
    })
}

function formulationOf(formulation: Formulation, rows: Int32Array): Formulation {
  const rowWeights = formulation.rowWeights && valuesAt(formulation.rowWeights, rows)
  if ('labels' in formulation)
    return { ...formulation, rowWeights, labels: rows.map((row) => formulation.labels[row]) }
  return 'targets' in formulation
    ? { ...formulation, rowWeights, targets: valuesAt(formulation.targets, rows) }
    : { ...formulation, rowWeights, rows: rows.length }
}

/**
 * The support vectors of an exact fit to a sample, which lie where the function has to bend; and then other rows.
 * The choice knows nothing of C, so that one basis serves every cost.
 */
export function* chooseBasis(
  { matrix, formulation }: { matrix: Matrix; formulation: Formulation },
  size: number,
  supportOf: (matrix: Matrix, formulation: Formulation) => Resumable<Set<number>>
): Resumable<Set<number>> {
  const used = allRows(matrix.rows).filter((row) => formulation.rowWeights?.[row] !== 0)
  if (used.length <= size) return new Set(used)
  const random = seededRandom(size, 'basis')
  const labels = 'labels' in formulation ? formulation.labels : null
  const byClass = [...Map.groupBy(used, (row) => labels?.[row]).values()]
  const wanted = Math.max(size, Math.min(mostSampled, sampledPerRow * size))
  const classes = byClass.map((rows) => {
    const share = Math.max(rows.length / used.length, size / wanted / byClass.length)
    return shuffle(sampleRows(Int32Array.from(rows), Math.ceil(share * wanted), random), random)
  })
  const sample = Int32Array.from(classes.flatMap((rows) => [...rows])).sort()
  const places = yield* supportOf(takeMatrixRows(matrix, sample), formulationOf(formulation, sample))
  const supporting = new Set(Array.from(places, (place) => sample[place]))
  const basis = new Set<number>()
  // Each machine needs rows of both its classes.
  inTurns(
    classes.map((rows) => rows.filter((row) => supporting.has(row))),
    supportShare * size,
    basis
  )
  inTurns(classes, size, basis)
  return basis
}
