// The arithmetic of features and formulas, as a tree that is evaluated here and that files/export prints as SQL and ONNX.
import { MarginError } from '../errors'
import { numbersAsLevels } from '../table/numbers-as-levels'
import { type Column, hasLevels } from '../table/table'
import { type BinaryOperator, binaryOperators, type UnaryOperator, unaryOperators } from './operators'
import type { LevelSource, TextSource, ValueSource } from './source-column'

/** An input is what an expression needs to know in order to read a column. */
export type ValueInput = Pick<ValueSource, 'name' | 'type' | 'gaps'>
export type LevelInput = Pick<LevelSource, 'name' | 'type' | 'gaps' | 'levels' | 'pooled'>
export type Input = ValueInput | LevelInput | Pick<TextSource, 'name' | 'type' | 'gaps'>

/** An expression gives one number for each row. NaN means that it is missing. */
export type Expression =
  | { op: 'value'; source: ValueInput }
  /** Looks up the number for the row's level. The key null stands for a missing value. */
  | { op: 'level'; source: LevelInput; values: Map<string | null, number>; otherwise: number }
  | { op: 'constant'; value: number }
  | { op: 'fillMissing'; operands: [Expression]; value: number }
  /** The operand if it is greater than `value`, and otherwise missing. */
  | { op: 'above'; operands: [Expression]; value: number }
  /** Linear interpolation between points with ascending x, constant beyond the ends. The operand is never missing. */
  | { op: 'interpolate'; operands: [Expression]; x: number[]; y: number[] }
  | { op: 'unary'; name: UnaryOperator; operands: [Expression] }
  | { op: 'binary'; name: BinaryOperator; operands: [Expression, Expression] }
  /** Any condition other than 0 is true. If the condition is missing, so is the result. */
  | { op: 'choose'; operands: [condition: Expression, ifTrue: Expression, ifFalse: Expression] }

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

/** An evaluator writes the value for table row `rows[k]` to `into[k]`. */
type Evaluator = (rows: Int32Array, into: Float64Array) => void
type ColumnFinder = (name: string) => Column

/** Compiles an expression. Each node is one loop over the rows, so the tree is walked once for all of them. */
export function evaluatorFor(node: Expression, columnOf: ColumnFinder): Evaluator {
  switch (node.op) {
    case 'value': {
      const column = columnOf(node.source.name)
      if (hasLevels(column)) throw wrongTypeError(node.source, column)
      const { values } = column
      return (rows, into) => {
        for (let at = 0; at < rows.length; at++) into[at] = values[rows[at]]
      }
    }
    case 'level': {
      const tableColumn = columnOf(node.source.name)
      // A model may read a column of numbers as codes.
      const column = tableColumn.type === 'number' ? numbersAsLevels(tableColumn) : tableColumn
      if (!hasLevels(column)) throw wrongTypeError(node.source, column)
      // The values are indexed by code + 1, so that index 0 is for a missing value (code −1).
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
    case 'fillMissing': {
      const operand = evaluatorFor(node.operands[0], columnOf)
      const value = node.value
      return (rows, into) => {
        operand(rows, into)
        for (let at = 0; at < rows.length; at++) if (Number.isNaN(into[at])) into[at] = value
      }
    }
    case 'above':
      return mapEvaluator(evaluatorFor(node.operands[0], columnOf), (value) =>
        value > node.value ? value : NaN
      )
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
      return mapEvaluator(evaluatorFor(node.operands[0], columnOf), unaryOperators[node.name])
    case 'binary': {
      const left = evaluatorFor(node.operands[0], columnOf)
      const right = bufferedEvaluator(node.operands[1], columnOf)
      const apply = binaryOperators[node.name]
      return (rows, into) => {
        left(rows, into)
        const rightValues = right(rows)
        for (let at = 0; at < rows.length; at++) into[at] = finiteOrMissing(apply(into[at], rightValues[at]))
      }
    }
    case 'choose': {
      const [condition, ifTrue, ifFalse] = node.operands.map((operand) =>
        bufferedEvaluator(operand, columnOf)
      )
      return (rows, into) => {
        const conditions = condition(rows)
        const trueValues = ifTrue(rows)
        const falseValues = ifFalse(rows)
        for (let at = 0; at < rows.length; at++) {
          if (Number.isNaN(conditions[at])) into[at] = NaN
          else into[at] = conditions[at] === 0 ? falseValues[at] : trueValues[at]
        }
      }
    }
  }
}

const finiteOrMissing = (value: number): number => (Number.isFinite(value) ? value : NaN)

function mapEvaluator(operand: Evaluator, map: (value: number) => number): Evaluator {
  return (rows, into) => {
    operand(rows, into)
    for (let at = 0; at < rows.length; at++) into[at] = finiteOrMissing(map(into[at]))
  }
}

/** Makes an evaluator that writes into an array of its own, which the next call overwrites. */
function bufferedEvaluator(node: Expression, columnOf: ColumnFinder): (rows: Int32Array) => Float64Array {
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

function wrongTypeError({ name, type }: Input, column: Column): MarginError {
  return new MarginError(
    'wrong-type',
    `The model reads “${name}” as a ${type}, but here it is a ${column.type} column.`
  )
}
