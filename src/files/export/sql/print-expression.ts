// Prints the expressions of core/features/expression.ts as SQL.
import type { Expression, LevelInput, TextExpression, TextInput, ValueInput } from '#core/features/expression'
import type { Dialect } from './dialect'
import { lookUp } from './expressions'
import { lookUpLevel } from './levels'
import { binaryInSql, unaryInSql } from './operators'
import { editInSql, measureInSql } from './texts'

/** How an expression gets at the table's cells. */
export interface Cells {
  value(source: ValueInput): string
  text(source: LevelInput | TextInput): string
  /** The letters outside ASCII whose case can affect the model. */
  letters: string[]
}

export function printExpression(sql: Dialect, node: Expression, cells: Cells): string {
  const literal = (value: number): string => (Number.isNaN(value) ? sql.toDouble('NULL') : sql.number(value))
  const [a, b, c] =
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
    case 'binary':
      return binaryInSql[node.name](sql, a, b)
    case 'choose':
      return `CASE (${a} <> 0) WHEN true THEN ${b} WHEN false THEN ${c} END`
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

function printText(sql: Dialect, node: TextExpression, cells: Cells): string {
  const texts = 'texts' in node ? node.texts.map((text) => printText(sql, text, cells)) : []
  switch (node.op) {
    case 'cell':
      return cells.text(node.source)
    case 'literal':
      return sql.text(node.text)
    case 'edit': {
      const numbers = node.numbers.map((number) => printExpression(sql, number, cells))
      return editInSql[node.name](sql, { texts, numbers, letters: cells.letters })
    }
    case 'chooseText': {
      const condition = printExpression(sql, node.condition, cells)
      return `CASE (${condition} <> 0) WHEN true THEN ${texts[0]} WHEN false THEN ${texts[1]} ELSE '' END`
    }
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
