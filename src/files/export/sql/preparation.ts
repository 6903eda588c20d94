// From a table's columns to the prepared ones. A one-hot block stays one column, holding the offset of its 1.
import type { Expression } from '#core/features/expression'
import type { Block } from '#core/features/preparation'
import { type LevelSource, type SourceColumn, UNSEEN } from '#core/features/source-column'
import { gapNumbers, levelOffsets } from '../layout'
import type { Dialect, Layer, Named } from './dialect'
import { lookUp } from './expressions'

const columnOf = (sql: Dialect, { name }: SourceColumn): string => `source.${sql.identifier(name)}`

/** Forgives case and padding, unless these are all that tells two levels apart. */
function levelNumber(sql: Dialect, source: LevelSource): string {
  const { levels, pooled } = source
  const offsets = levelOffsets(source)
  const all = [...offsets.map(([text]) => text), ...pooled]
  const forgiving = new Set(all.map((level) => level.trim().toLowerCase())).size === all.length
  const cell = `coalesce(${sql.asText(columnOf(sql, source))}, '')`
  const key = forgiving ? `lower(trim(${cell}))` : cell
  // What lower() does beyond ASCII depends on the database, so it is left to treat both sides alike.
  const keyOf = (level: string): string => (forgiving ? `lower(${sql.text(level.trim())})` : sql.text(level))
  const rest =
    pooled.length > 0
      ? `CASE WHEN ${key} IN (${pooled.map(keyOf).join(', ')}) THEN ${levels.length} ELSE ${UNSEEN} END`
      : UNSEEN
  return lookUp(
    key,
    offsets.map(([text, offset]) => [keyOf(text), offset]),
    rest
  )
}

function print(sql: Dialect, node: Expression): string {
  switch (node.op) {
    case 'value':
      return gapNumbers(node.source).reduce(
        (value, marker) => `nullif(${value}, ${sql.number(marker)})`,
        sql[node.source.type === 'date' ? 'asDays' : 'asNumber'](columnOf(sql, node.source))
      )
    case 'level':
      return levelNumber(sql, node.source)
    case 'fillGaps':
      return `coalesce(${print(sql, node.operand)}, ${sql.number(node.value)})`
  }
}

export function preparedLayer(sql: Dialect, blocks: Block[]): Layer {
  const columns = blocks.map(({ expression, shift, scale }, index): Named => {
    const [name, value] = [`x${index}`, print(sql, expression)]
    return [
      name,
      shift === 0 && scale === 1 ? value : `(${value} - ${sql.number(shift)}) / ${sql.number(scale)}`
    ]
  })
  return { alias: 'prepared', columns }
}
