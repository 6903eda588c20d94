// Computes expressions for the rows of a table.
import { MarginError } from '../errors'
import { numbersAsLevels } from '../table/numbers-as-levels'
import { type Column, hasLevels, type LevelColumn, MISSING } from '../table/table'
import type { Expression, Input, TextExpression } from './expression'
import { applyBinary, applyUnary } from './operator-loops'
import { textEdits, textMeasures } from './text-operators'

/** An evaluator writes the value for table row `rows[k]` to `into[k]`. */
type Evaluator = (rows: Int32Array, into: Float64Array) => void
/** A text evaluator returns the text for each of the rows. */
type TextEvaluator = (rows: Int32Array) => string[]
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
      const column = levelColumnOf(node.source, columnOf)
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
    case 'above': {
      const operand = evaluatorFor(node.operands[0], columnOf)
      const limit = node.value
      return (rows, into) => {
        operand(rows, into)
        for (let at = 0; at < rows.length; at++)
          if (!(into[at] > limit && into[at] < Infinity)) into[at] = NaN
      }
    }
    case 'interpolate': {
      const operand = evaluatorFor(node.operands[0], columnOf)
      const x = Float64Array.from(node.x)
      const y = Float64Array.from(node.y)
      return (rows, into) => {
        operand(rows, into)
        for (let at = 0; at < rows.length; at++) into[at] = interpolate(x, y, into[at])
      }
    }
    case 'unary': {
      const operand = evaluatorFor(node.operands[0], columnOf)
      return (rows, into) => {
        operand(rows, into)
        applyUnary(node.name, into, rows.length)
      }
    }
    case 'binary': {
      const left = evaluatorFor(node.operands[0], columnOf)
      const right = bufferedEvaluator(node.operands[1], columnOf)
      return (rows, into) => {
        left(rows, into)
        applyBinary(node.name, into, right(rows))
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
    case 'measure': {
      const operands = node.texts.map((text) => textEvaluatorFor(text, columnOf))
      const measure: (first: string, second: string) => number = textMeasures[node.name]
      return (rows, into) => {
        const [firstTexts, secondTexts = firstTexts] = operands.map((operand) => operand(rows))
        for (let at = 0; at < rows.length; at++) into[at] = measure(firstTexts[at], secondTexts[at])
      }
    }
    case 'lookUp': {
      const operand = textEvaluatorFor(node.texts[0], columnOf)
      return (rows, into) => {
        const texts = operand(rows)
        for (let at = 0; at < rows.length; at++)
          into[at] = node.values.get(texts[at] || null) ?? node.otherwise
      }
    }
  }
}

export function textEvaluatorFor(node: TextExpression, columnOf: ColumnFinder): TextEvaluator {
  switch (node.op) {
    case 'cell': {
      const { codes, levels } = levelColumnOf(node.source, columnOf)
      return (rows) => textsOf(rows, (at) => (codes[rows[at]] === MISSING ? '' : levels[codes[rows[at]]]))
    }
    case 'literal':
      return (rows) => textsOf(rows, () => node.text)
    case 'edit': {
      const textOperands = node.texts.map((text) => textEvaluatorFor(text, columnOf))
      const numberOperands = node.numbers.map((number) => bufferedEvaluator(number, columnOf))
      const edit: (texts: string[], numbers: number[]) => string = textEdits[node.name]
      return (rows) => {
        const texts = textOperands.map((operand) => operand(rows))
        const numbers = numberOperands.map((operand) => operand(rows))
        return textsOf(rows, (at) =>
          edit(
            texts.map((operand) => operand[at]),
            numbers.map((operand) => operand[at])
          )
        )
      }
    }
    case 'chooseText': {
      const condition = bufferedEvaluator(node.condition, columnOf)
      const [ifTrue, ifFalse] = node.texts.map((text) => textEvaluatorFor(text, columnOf))
      return (rows) => {
        const conditions = condition(rows)
        const trueTexts = ifTrue(rows)
        const falseTexts = ifFalse(rows)
        return textsOf(rows, (at) => {
          if (Number.isNaN(conditions[at])) return ''
          return conditions[at] === 0 ? falseTexts[at] : trueTexts[at]
        })
      }
    }
  }
}

function textsOf(rows: Int32Array, textAt: (at: number) => string): string[] {
  const texts = new Array<string>(rows.length)
  for (let at = 0; at < rows.length; at++) texts[at] = textAt(at)
  return texts
}

function levelColumnOf(source: Input, columnOf: ColumnFinder): LevelColumn {
  const tableColumn = columnOf(source.name)
  // A model may read a column of numbers as codes.
  const column = tableColumn.type === 'number' ? numbersAsLevels(tableColumn) : tableColumn
  if (!hasLevels(column)) throw wrongTypeError(source, column)
  return column
}

/** Makes an evaluator that writes into an array of its own, which the next call overwrites. */
function bufferedEvaluator(node: Expression, columnOf: ColumnFinder): (rows: Int32Array) => Float64Array {
  const evaluate = evaluatorFor(node, columnOf)
  let values = new Float64Array()
  return (rows) => {
    const isResized = values.length !== rows.length
    if (isResized) values = new Float64Array(rows.length)
    if (isResized || node.op !== 'constant') evaluate(rows, values)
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
