// From a table's columns to the prepared ones. A one-hot block stays one column, holding the offset of its 1.
import type { Expression, ValueInput } from '#core/features/expression'
import { blocksOf, type Preparation, sourceColumns } from '#core/features/preparation'
import type { ValueSource } from '#core/features/source-column'
import { overSources } from '#core/formulas/compute'
import { missingNumbers } from '../layout'
import type { Dialect, Layer, Named } from './dialect'
import { levelNumber } from './levels'
import { binaryInSql, unaryInSql } from './operators'
import { readValue } from './values'

function valueOf(sql: Dialect, source: ValueSource): string {
  return missingNumbers(source).reduce(
    (value, marker) => `nullif(${value}, ${sql.number(marker)})`,
    readValue(sql, source)
  )
}

function line(sql: Dialect, value: string, x: number[], y: number[]): string {
  const pieces = x.slice(1).map((to, at) => {
    const slope = (y[at + 1] - y[at]) / (to - x[at])
    return `WHEN ${value} < ${sql.number(to)} THEN ${sql.number(y[at])} + (${value} - ${sql.number(x[at])}) * ${sql.number(slope)}`
  })
  return `CASE WHEN ${value} <= ${sql.number(x[0])} THEN ${sql.number(y[0])} ${pieces.join(' ')} ELSE ${sql.number(y[y.length - 1])} END`
}

function print(sql: Dialect, node: Expression, read: (source: ValueInput) => string): string {
  const literal = (value: number): string => (Number.isNaN(value) ? sql.toDouble('NULL') : sql.number(value))
  const [a, b, c] = 'operands' in node ? node.operands.map((operand) => print(sql, operand, read)) : []
  switch (node.op) {
    case 'value':
      return read(node.source)
    case 'level':
      return levelNumber(sql, node, literal)
    case 'constant':
      return literal(node.value)
    case 'fillGaps':
      return `coalesce(${a}, ${literal(node.value)})`
    case 'above':
      return `nullif(${sql.greatest}(${a}, ${literal(node.value)}), ${literal(node.value)})`
    case 'interpolate':
      return line(sql, a, node.x, node.y)
    case 'unary':
      return unaryInSql[node.name](sql, a)
    case 'binary':
      return binaryInSql[node.name](sql, a, b)
    case 'choose':
      return `CASE (${a} <> 0) WHEN true THEN ${b} WHEN false THEN ${c} END`
  }
}

/**
 * The last has one column for each block. Before it, a value that transforms use many times is worked out once,
 * and before that, a cell that formulas use is read once.
 */
export function preparedLayers(sql: Dialect, preparation: Preparation): Layer[] {
  const rewrite = overSources(preparation)
  const sources = new Map(sourceColumns(preparation).map((source) => [source.name, source]))
  const read = ({ name }: ValueInput): string => valueOf(sql, sources.get(name) as ValueSource)
  const cells = new SharedValues('cells')
  const inputs = new SharedValues('inputs')
  const computed = (expression: Expression): string =>
    inputs.name(print(sql, rewrite(expression), (source) => cells.name(read(source))))
  const columns = preparation.features.flatMap((feature) => {
    const isComputed = !sources.has(feature.name)
    const own = (source: ValueInput): string =>
      isComputed
        ? computed({ op: 'value', source })
        : feature.transforms
          ? inputs.name(read(source))
          : read(source)
    return blocksOf(feature).map(({ expression, shift, scale, oneHot }) => {
      const value =
        isComputed && feature.type === 'category'
          ? computed(expression)
          : oneHot && expression.op === 'level'
            ? levelNumber(sql, expression, String)
            : print(sql, expression, own)
      return shift === 0 && scale === 1 ? value : `(${value} - ${sql.number(shift)}) / ${sql.number(scale)}`
    })
  })
  const prepared: Layer = { alias: 'prepared', columns: columns.map((value, index) => [`x${index}`, value]) }
  return [...cells.layers(), ...inputs.layers(), prepared]
}

/** A layer with a column for each distinct expression that the next one uses. */
class SharedValues {
  private readonly names = new Map<string, string>()

  constructor(private readonly alias: string) {}

  name(expression: string): string {
    if (!this.names.has(expression)) this.names.set(expression, `v${this.names.size}`)
    return `${this.alias}.${this.names.get(expression)}`
  }

  layers(): Layer[] {
    const columns = Array.from(this.names, ([expression, name]): Named => [name, expression])
    return columns.length > 0 ? [{ alias: this.alias, columns }] : []
  }
}
