import { MarginError } from '../errors'
import { numbersAsLevels } from '../table/numbers-as-levels'
import { type Column, hasLevels } from '../table/table'
import { type BinaryOperator, binaryOperators, type UnaryOperator, unaryOperators } from './operators'
import type { LevelSource, TextSource, ValueSource } from './source-column'

/** What it takes to read a column. */
export type ValueInput = Pick<ValueSource, 'name' | 'type' | 'gaps'>
export type LevelInput = Pick<LevelSource, 'name' | 'type' | 'gaps' | 'levels' | 'pooled'>
export type Input = ValueInput | LevelInput | Pick<TextSource, 'name' | 'type' | 'gaps'>

/** A number for each row, NaN being a gap. It is evaluated here, and files/export prints it as SQL and ONNX. */
export type Expression =
  | { op: 'value'; source: ValueInput }
  /** The number that stands for the row's level. The key null is the gap. */
  | { op: 'level'; source: LevelInput; values: Map<string | null, number>; otherwise: number }
  | { op: 'constant'; value: number }
  | { op: 'fillGaps'; operands: [Expression]; value: number }
  /** The operand where it is above the value, and else a gap. */
  | { op: 'above'; operands: [Expression]; value: number }
  /** The line through points whose x ascends, level beyond its ends. It is given no gap. */
  | { op: 'interpolate'; operands: [Expression]; x: number[]; y: number[] }
  | { op: 'unary'; name: UnaryOperator; operands: [Expression] }
  | { op: 'binary'; name: BinaryOperator; operands: [Expression, Expression] }
  /** The third where the first is 0, a gap where it is one, and else the second. */
  | { op: 'choose'; operands: [Expression, Expression, Expression] }

export function constant(value: number): Expression {
  return { op: 'constant', value }
}

export function unary(name: UnaryOperator, operand: Expression): Expression {
  return { op: 'unary', name, operands: [operand] }
}

export function binary(
  name: BinaryOperator,
  left: Expression | number,
  right: Expression | number
): Expression {
  const node = (side: Expression | number): Expression => (typeof side === 'number' ? constant(side) : side)
  return { op: 'binary', name, operands: [node(left), node(right)] }
}

type Evaluator = (rows: Int32Array, into: Float64Array) => void
type ColumnFinder = (name: string) => Column

/** Each node is one loop over the rows, so the tree is walked once for a block of them and never for a cell. */
export function evaluatorFor(node: Expression, columnOf: ColumnFinder): Evaluator {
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
      const given = columnOf(node.source.name)
      // A model may read a column of numbers as codes.
      const column = given.type === 'number' ? numbersAsLevels(given) : given
      if (!hasLevels(column)) throw wrongType(node.source, column)
      // Indexed by code + 1, which puts the gap first.
      const values = Float64Array.from(
        [null, ...column.levels],
        (level) => node.values.get(level) ?? node.otherwise
      )
      const { codes } = column
      return (rows, into) => {
        for (let at = 0; at < rows.length; at++) into[at] = values[codes[rows[at]] + 1]
      }
    }
    case 'constant':
      return (_rows, into) => {
        into.fill(node.value)
      }
    case 'fillGaps': {
      const operand = evaluatorFor(node.operands[0], columnOf)
      const value = node.value
      return (rows, into) => {
        operand(rows, into)
        for (let at = 0; at < rows.length; at++) if (Number.isNaN(into[at])) into[at] = value
      }
    }
    case 'above':
      return mapped(evaluatorFor(node.operands[0], columnOf), (value) => (value > node.value ? value : NaN))
    case 'interpolate': {
      const operand = evaluatorFor(node.operands[0], columnOf)
      const x = Float64Array.from(node.x)
      const y = Float64Array.from(node.y)
      return (rows, into) => {
        operand(rows, into)
        for (let at = 0; at < rows.length; at++) into[at] = interpolate(x, y, into[at])
      }
    }
    case 'unary':
      return mapped(evaluatorFor(node.operands[0], columnOf), unaryOperators[node.name])
    case 'binary': {
      const left = evaluatorFor(node.operands[0], columnOf)
      const right = buffered(node.operands[1], columnOf)
      const apply = binaryOperators[node.name]
      return (rows, into) => {
        left(rows, into)
        const others = right(rows)
        for (let at = 0; at < rows.length; at++) into[at] = finiteOrMissing(apply(into[at], others[at]))
      }
    }
    case 'choose': {
      const [tests, yes, no] = node.operands.map((operand) => buffered(operand, columnOf))
      return (rows, into) => {
        const test = tests(rows)
        const whereTrue = yes(rows)
        const whereFalse = no(rows)
        for (let at = 0; at < rows.length; at++)
          into[at] = Number.isNaN(test[at]) ? NaN : test[at] === 0 ? whereFalse[at] : whereTrue[at]
      }
    }
  }
}

const finiteOrMissing = (value: number): number => (Number.isFinite(value) ? value : NaN)

function mapped(operand: Evaluator, map: (value: number) => number): Evaluator {
  return (rows, into) => {
    operand(rows, into)
    for (let at = 0; at < rows.length; at++) into[at] = finiteOrMissing(map(into[at]))
  }
}

/** Evaluates into an array of its own, which the next call overwrites. */
function buffered(node: Expression, columnOf: ColumnFinder): (rows: Int32Array) => Float64Array {
  const evaluate = evaluatorFor(node, columnOf)
  let values = new Float64Array()
  return (rows) => {
    if (values.length !== rows.length) values = new Float64Array(rows.length)
    evaluate(rows, values)
    return values
  }
}

function interpolate(x: Float64Array, y: Float64Array, value: number): number {
  let low = 0
  let high = x.length - 1
  if (value <= x[low]) return y[low]
  if (value >= x[high]) return y[high]
  while (high - low > 1) {
    const middle = (low + high) >> 1
    if (x[middle] <= value) low = middle
    else high = middle
  }
  return y[low] + ((value - x[low]) / (x[high] - x[low])) * (y[high] - y[low])
}

function wrongType({ name, type }: Input, column: Column): MarginError {
  return new MarginError(
    'wrong-type',
    `The model reads “${name}” as a ${type}, but here it is a ${column.type} column.`
  )
}
