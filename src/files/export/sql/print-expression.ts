// Prints the expressions of core/features/expression.ts as SQL.
import type { Expression, LevelInput, TextExpression, TextInput, ValueInput } from '#core/features/expression'
import type { Dialect } from './dialect'
import { lookUp } from './expressions'
import { lookUpLevel } from './levels'
import { binaryInSql, guardedInSql, unaryInSql } from './operators'
import { editInSql, measureInSql } from './texts'

/** How an expression gets at the table's cells. */
export interface Cells {
  value(source: ValueInput): string
  text(source: LevelInput | TextInput): string
  /** The letters outside ASCII whose case can affect the model. */
  letters: string[]
  /** True if the values have been clipped, so that plain arithmetic stays within the range of a double. */
  areClipped: boolean
}

export function printExpression(sql: Dialect, node: Expression, cells: Cells): string {
  const literal = (value: number): string => (Number.isNaN(value) ? sql.toDouble('NULL') : sql.number(value))
  if (node.op === 'choose') return printChoice(sql, node, cells)
  const [a, b] =
    'operands' in node ? node.operands.map((operand) => printExpression(sql, operand, cells)) : []
  const [firstText, secondText] = 'texts' in node ? node.texts.map((text) => printText(sql, text, cells)) : []
  switch (node.op) {
    case 'value':
      return cells.value(node.source)
    case 'level':
      return lookUpLevel(sql, node, literal)
    case 'constant':
      return literal(node.value)
    case 'fillMissing':
      return `coalesce(${a}, ${literal(node.value)})`
    case 'above':
      return `nullif(${sql.greatest}(${a}, ${literal(node.value)}), ${literal(node.value)})`
    case 'interpolate':
      return interpolate(sql, a, node.x, node.y)
    case 'unary':
      return unaryInSql[node.name](sql, a)
    case 'binary': {
      const guarded = sql.raisesOutOfRange && !cells.areClipped ? guardedInSql[node.name] : undefined
      return (guarded ?? binaryInSql[node.name])(sql, a, b)
    }
    case 'measure':
      return measureInSql[node.name](sql, firstText, secondText)
    case 'lookUp': {
      const arms = Array.from(node.values, ([text, value]): [string, string] => [
        sql.text(text ?? ''),
        literal(value)
      ])
      return lookUp(firstText, arms, literal(node.otherwise))
    }
  }
}

/** A chain of choices, as in IF(a, x, IF(b, y, z)), becomes one CASE, since databases limit the depth of nesting. */
function printChoice(sql: Dialect, choice: Expression & { op: 'choose' }, cells: Cells): string {
  const print = (node: Expression): string => printExpression(sql, node, cells)
  const [firstCondition, firstResult, otherwise] = choice.operands
  if (otherwise.op !== 'choose')
    return `CASE ${sql.truth(`${print(firstCondition)} <> 0`, print(firstResult), print(otherwise))} END`
  const arms: string[] = []
  let rest: Expression = choice
  for (; rest.op === 'choose'; rest = rest.operands[2]) {
    const condition = print(rest.operands[0])
    arms.push(`WHEN ${condition} IS NULL THEN NULL WHEN ${condition} <> 0 THEN ${print(rest.operands[1])}`)
  }
  return `CASE ${arms.join(' ')} ELSE ${print(rest)} END`
}

function printTextChoice(sql: Dialect, choice: TextExpression, cells: Cells): string {
  const arms: string[] = []
  let rest = choice
  for (; rest.op === 'chooseText'; rest = rest.texts[1]) {
    const condition = printExpression(sql, rest.condition, cells)
    arms.push(
      `WHEN ${condition} IS NULL THEN '' WHEN ${condition} <> 0 THEN ${printText(sql, rest.texts[0], cells)}`
    )
  }
  return `CASE ${arms.join(' ')} ELSE ${printText(sql, rest, cells)} END`
}

function printText(sql: Dialect, node: TextExpression, cells: Cells): string {
  switch (node.op) {
    case 'cell':
      return cells.text(node.source)
    case 'literal':
      return sql.text(node.text)
    case 'edit': {
      const texts = node.texts.map((text) => printText(sql, text, cells))
      const numbers = node.numbers.map((number) => printExpression(sql, number, cells))
      return editInSql[node.name](sql, { texts, numbers, letters: cells.letters })
    }
    case 'chooseText':
      return printTextChoice(sql, node, cells)
  }
}

function interpolate(sql: Dialect, value: string, x: number[], y: number[]): string {
  const arms = [`WHEN ${value} <= ${sql.number(x[0])} THEN ${sql.number(y[0])}`]
  for (let piece = 0; piece + 1 < x.length; piece++) {
    const slope = (y[piece + 1] - y[piece]) / (x[piece + 1] - x[piece])
    const height = `${sql.number(y[piece])} + (${value} - ${sql.number(x[piece])}) * ${sql.number(slope)}`
    arms.push(`WHEN ${value} < ${sql.number(x[piece + 1])} THEN ${height}`)
  }
  return `CASE ${arms.join(' ')} ELSE ${sql.number(y[y.length - 1])} END`
}
