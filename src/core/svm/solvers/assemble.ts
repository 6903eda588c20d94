import { takeMatrixRows, type Matrix } from '../../numeric/matrix'
import type { SolvedMachine } from './solved-machine'
import type { Svm } from '../svm'

/** Joins machines into one model, in which a row that supports several of them is stored once. */
export function assemble(
  matrix: Matrix,
  fits: SolvedMachine[]
): Pick<Svm, 'vectors' | 'vectorRows' | 'machines'> {
  const places = new Int32Array(matrix.rows)
  for (const { rows } of fits) for (let at = 0; at < rows.length; at++) places[rows[at]] = 1
  const supporting: number[] = []
  for (let row = 0; row < matrix.rows; row++) if (places[row]) places[row] = supporting.push(row) - 1
  const machines = fits.map(({ rows, ...machine }) => {
    const vectors = new Int32Array(rows.length)
    for (let at = 0; at < rows.length; at++) vectors[at] = places[rows[at]]
    return { ...machine, vectors }
  })
  return { vectors: takeMatrixRows(matrix, supporting), vectorRows: Int32Array.from(supporting), machines }
}
