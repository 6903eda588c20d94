import { MarginError } from '../errors'
import { type Column, hasLevels } from '../table/table'
import { levelOffset, type LevelSource, type SourceColumn, type ValueSource } from './source-column'

/** A number for each row, NaN being a gap. It is evaluated here, and files/export prints it as SQL and ONNX. */
export type Expression =
  | { op: 'value'; source: ValueSource }
  /** The row's `levelOffset`. */
  | { op: 'level'; source: LevelSource }
  | { op: 'fillGaps'; operand: Expression; value: number }

type Evaluator = (rows: Int32Array, into: Float64Array) => void

/** Each node is one loop over the rows, so the tree is walked once for a block of them and never for a cell. */
export function evaluatorFor(node: Expression, columnOf: (name: string) => Column): Evaluator {
  switch (node.op) {
    case 'value': {
      const column = columnOf(node.source.name)
      if (hasLevels(column)) throw wrongType(node.source, column)
      const { values } = column
      return (rows, into) => {
        for (let at = 0; at < rows.length; at++) into[at] = values[rows[at]]
      }
    }
    case 'level': {
      const column = columnOf(node.source.name)
      if (!hasLevels(column)) throw wrongType(node.source, column)
      // Indexed by code + 1, which puts the gap first.
      const offsets = Int32Array.from([null, ...column.levels], (level) => levelOffset(node.source, level))
      const { codes } = column
      return (rows, into) => {
        for (let at = 0; at < rows.length; at++) into[at] = offsets[codes[rows[at]] + 1]
      }
    }
    case 'fillGaps': {
      const [operand, value] = [evaluatorFor(node.operand, columnOf), node.value]
      return (rows, into) => {
        operand(rows, into)
        for (let at = 0; at < rows.length; at++) if (Number.isNaN(into[at])) into[at] = value
      }
    }
  }
}

function wrongType({ name, type }: SourceColumn, column: Column): MarginError {
  return new MarginError(
    'wrong-type',
    `The model reads “${name}” as a ${type}, but here it is a ${column.type} column.`
  )
}
