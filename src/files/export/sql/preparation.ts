// Builds the SQL that prepares the table's columns, by translating the expressions of core/features/expression.ts. A
// one-hot block is kept as a single column, which holds the offset of its 1.
import type { Expression, ValueInput } from '#core/features/expression'
import {
  type Block,
  blocksOf,
  type Feature,
  type Preparation,
  sourceColumns
} from '#core/features/preparation'
import type { ValueSource } from '#core/features/source-column'
import { formulaInliner } from '#core/formulas/compute'
import { missingNumbers } from '../layout'
import type { Dialect, Layer, NamedColumn } from './dialect'
import { lookUpLevel } from './levels'
import { binaryInSql, unaryInSql } from './operators'
import { readValue } from './values'

/** Names the column of the last layer that holds a block. */
export function preparedColumn(blockIndex: number): string {
  return `prepared.x${blockIndex}`
}

/**
 * Returns up to three layers. `cells` reads each cell that formulas use, once. `inputs` computes each value that
 * transforms use, once. `prepared` has one column for each block.
 */
export function preparedLayers(sql: Dialect, preparation: Preparation): Layer[] {
  const inlineFormulas = formulaInliner(preparation)
  const sources = new Map(sourceColumns(preparation).map((source) => [source.name, source]))
  const cells = new SharedValues('cells')
  const inputs = new SharedValues('inputs')
  const readCell = ({ name }: ValueInput): string => readValueOrNull(sql, sources.get(name) as ValueSource)

  function printFormula(expression: Expression): string {
    const readSharedCell = (source: ValueInput): string => cells.share(readCell(source))
    return inputs.share(printExpression(sql, inlineFormulas(expression), readSharedCell))
  }

  function printBlock(feature: Feature, { expression, oneHot }: Block): string {
    const isComputed = !sources.has(feature.name)
    if (isComputed && feature.type === 'category') return printFormula(expression)
    // The offset of a level is printed as a plain integer.
    if (oneHot && expression.op === 'level') return lookUpLevel(sql, expression, String)
    return printExpression(sql, expression, (source) => {
      if (isComputed) return printFormula({ op: 'value', source })
      return feature.transforms ? inputs.share(readCell(source)) : readCell(source)
    })
  }

  const values = preparation.features.flatMap((feature) =>
    blocksOf(feature).map((block) => shiftAndScale(sql, printBlock(feature, block), block))
  )
  const columns = values.map((value, index): NamedColumn => [`x${index}`, value])
  return [...cells.layers(), ...inputs.layers(), { alias: 'prepared', columns }]
}

/** Collects a layer with a column for each distinct expression, so that the next layer does not repeat it. */
class SharedValues {
  private readonly columnNames = new Map<string, string>()

  constructor(private readonly alias: string) {}

  /** Returns the name by which the next layer can read the expression's value. */
  share(expression: string): string {
    if (!this.columnNames.has(expression)) this.columnNames.set(expression, `v${this.columnNames.size}`)
    return `${this.alias}.${this.columnNames.get(expression)}`
  }

  /** Returns the one layer, or none if nothing was shared. */
  layers(): Layer[] {
    const columns = Array.from(this.columnNames, ([expression, name]): NamedColumn => [name, expression])
    return columns.length > 0 ? [{ alias: this.alias, columns }] : []
  }
}

function shiftAndScale(sql: Dialect, value: string, { shift, scale }: Block): string {
  return shift === 0 && scale === 1 ? value : `(${value} - ${sql.number(shift)}) / ${sql.number(scale)}`
}

/** Reads a cell. A number that marked a missing value in training, such as −999, becomes NULL. */
function readValueOrNull(sql: Dialect, source: ValueSource): string {
  let value = readValue(sql, source)
  for (const marker of missingNumbers(source)) value = `nullif(${value}, ${sql.number(marker)})`
  return value
}

function printExpression(sql: Dialect, node: Expression, printValue: (source: ValueInput) => string): string {
  const literal = (value: number): string => (Number.isNaN(value) ? sql.toDouble('NULL') : sql.number(value))
  const [a, b, c] =
    'operands' in node ? node.operands.map((operand) => printExpression(sql, operand, printValue)) : []
  switch (node.op) {
    case 'value':
      return printValue(node.source)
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
