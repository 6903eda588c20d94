import { takeMatrixRows, type Matrix } from '../../numeric/matrix'
import type { SolvedMachine } from './solved-machine'
import type { Svm } from '../svm'

/** Joins machines into one model, in which a row that supports several of them is stored once. */
export function assembleSvm(
  matrix: Matrix,
  fits: SolvedMachine[]
): Pick<Svm, 'vectors' | 'vectorRows' | 'machines'> {
  const isSupportVector = new Uint8Array(matrix.rows)
  for (const { rows } of fits) for (let at = 0; at < rows.length; at++) isSupportVector[rows[at]] = 1
  const vectorRows: number[] = []
  const vectorByRow = new Int32Array(matrix.rows)
  for (let row = 0; row < matrix.rows; row++) {
    if (!isSupportVector[row]) continue
    vectorByRow[row] = vectorRows.length
    vectorRows.push(row)
  }
  const machines = fits.map(({ rows, ...machine }) => {
    const vectors = new Int32Array(rows.length)
    for (let at = 0; at < rows.length; at++) vectors[at] = vectorByRow[rows[at]]
    return { ...machine, vectors }
  })
  return { vectors: takeMatrixRows(matrix, vectorRows), vectorRows: Int32Array.from(vectorRows), machines }
}
