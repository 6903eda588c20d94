// From a table's columns to the prepared ones. A one-hot block stays one column, holding the offset of its 1.
import type { Expression, Input, ValueInput } from '#core/features/expression'
import { blocksOf, type Preparation } from '#core/features/preparation'
import { knownLevels } from '#core/features/source-column'
import { overSources } from '#core/formulas/compute'
import { gapNumbers, levelTexts } from '../layout'
import type { Dialect, Layer, Named } from './dialect'
import { lookUp } from './expressions'
import { binaryInSql, unaryInSql } from './operators'

const columnOf = (sql: Dialect, { name }: Input): string => `source.${sql.identifier(name)}`

/** Forgives case and padding, unless these are all that tells two levels apart. */
function levelNumber(
  sql: Dialect,
  node: Expression & { op: 'level' },
  literal: (value: number) => string
): string {
  const { source, values, otherwise } = node
  const texts = levelTexts(node)
  const all = new Set([...texts.map(([text]) => text), ...knownLevels(source)])
  const forgiving = new Set([...all].map((level) => level.trim().toLowerCase())).size === all.size
  const cell = `coalesce(${sql.asText(columnOf(sql, source))}, '')`
  const key = forgiving ? `lower(trim(${cell}))` : cell
  // What lower() does beyond ASCII depends on the database, so it is left to treat both sides alike.
  const keyOf = (level: string): string => (forgiving ? `lower(${sql.text(level.trim())})` : sql.text(level))
  // The pooled levels can be many, and mostly share one number.
  const shared = values.get(source.pooled[0]) ?? NaN
  const pooled = new Set(source.pooled.filter((level) => values.get(level) === shared))
  const rest =
    pooled.size > 0
      ? `CASE WHEN ${key} IN (${[...pooled].map(keyOf).join(', ')}) THEN ${literal(shared)} ELSE ${literal(otherwise)} END`
      : literal(otherwise)
  const arms = texts.filter(([text]) => !pooled.has(text))
  return arms.length > 0
    ? lookUp(
        key,
        arms.map(([text, value]) => [keyOf(text), literal(value)]),
        rest
      )
    : rest
}

function valueOf(sql: Dialect, source: ValueInput): string {
  return gapNumbers(source).reduce(
    (value, marker) => `nullif(${value}, ${sql.number(marker)})`,
    sql[source.type === 'date' ? 'asDays' : 'asNumber'](columnOf(sql, source))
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
  const literal = (value: number): string => (Number.isNaN(value) ? sql.asNumber('NULL') : sql.number(value))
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

/** The last has one column for each block. Before it, a value that transforms use many times is read once. */
export function preparedLayers(sql: Dialect, preparation: Preparation): Layer[] {
  const rewrite = overSources(preparation)
  const inFull = (expression: Expression): string =>
    print(sql, rewrite(expression), (source) => valueOf(sql, source))
  const inputs: Named[] = []
  const columns = preparation.features.flatMap((feature) => {
    const shared = feature.type !== 'category' && feature.transforms && `v${inputs.length}`
    if (shared) inputs.push([shared, inFull({ op: 'value', source: feature })])
    return blocksOf(feature).map(({ expression, shift, scale, oneHot }) => {
      const value = shared
        ? print(sql, expression, () => `inputs.${shared}`)
        : oneHot && expression.op === 'level' && rewrite(expression) === expression
          ? levelNumber(sql, expression, String)
          : inFull(expression)
      return shift === 0 && scale === 1 ? value : `(${value} - ${sql.number(shift)}) / ${sql.number(scale)}`
    })
  })
  const prepared: Layer = { alias: 'prepared', columns: columns.map((value, index) => [`x${index}`, value]) }
  return inputs.length > 0 ? [{ alias: 'inputs', columns: inputs }, prepared] : [prepared]
}
