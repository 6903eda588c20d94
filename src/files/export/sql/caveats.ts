// What a query's input columns must hold.
import { knownLevels, type SourceColumn } from '#core/features/source-column'
import type { Model } from '#core/pipeline/model'
import { dateOrders, dateOrderWords } from '#core/table/read-options'
import type { SqlDialect } from '#presentation/model-formats'
import { caveatSentences, type ColumnCaveat, holdsHours } from '../caveats'
import { isPlainName } from './standard'

/** True for a category with codes such as 007 and 1.10, which a column of numbers would store as 7 and 1.1. */
function hasFragileCodes(source: SourceColumn): boolean {
  const changesAsNumber = (level: string): boolean =>
    Number.isFinite(Number(level)) && String(Number(level)) !== level.trim().replace(/\.0+$/, '')
  return source.type === 'category' && knownLevels(source).some(changesAsNumber)
}

const DATE_EXAMPLES = { dmy: '28/03/2024', mdy: '03/28/2024', ymd: '24/03/28' }

const parsingCaveats: ColumnCaveat[] = [
  { appliesTo: holdsHours, text: 'must hold times, text such as 14:30 or 26:00:00, or numbers of hours' },
  {
    appliesTo: (source) => source.type === 'number' && source.decimalMark !== ',' && !source.clock,
    text: 'must hold numbers, or text such as -1.5, $1,234.50, (12) or 7%. Text that cannot be read counts as missing'
  },
  {
    appliesTo: (source) => source.type === 'number' && source.decimalMark === ',',
    text: 'must hold numbers, or text with a decimal comma, such as -1,5, 1.234,50 € or 7%. The text 1.234 is taken for 1234'
  },
  {
    appliesTo: (source) => source.type === 'date' && !source.dateOrder,
    text: 'must hold dates, or text such as 2024-03-28 14:05 or 28-Mar-2024. Other text, or a number, counts as missing'
  },
  ...dateOrders.map((order): ColumnCaveat => ({
    appliesTo: (source) => source.type === 'date' && source.dateOrder === order,
    text: `must hold dates, or text such as 2024-03-28 14:05 or, ${dateOrderWords[order]}, ${DATE_EXAMPLES[order]}. Other text, or a number, counts as missing`
  }))
]

/** True for a category with levels that a database's default collation may take for the same. */
function needsExactCollation(source: SourceColumn): boolean {
  if (source.type !== 'category') return false
  const keys = knownLevels(source).map((level) =>
    level.normalize('NFD').replace(/\p{M}/gu, '').trim().toLowerCase()
  )
  return new Set(keys).size < keys.length
}

const standardCaveats: ColumnCaveat[] = [
  { appliesTo: (source) => source.type === 'number' && !source.clock, text: 'must hold numbers' },
  { appliesTo: holdsHours, text: 'must hold numbers of hours, such as 14.5 for 14:30' },
  { appliesTo: ({ type }) => type === 'date', text: 'must hold dates or times' },
  { appliesTo: needsExactCollation, text: 'must have a collation that tells case and accents apart' },
  {
    appliesTo: ({ name }) => !isPlainName(name),
    text: 'must be quoted. In MariaDB, set the mode ANSI_QUOTES. In BigQuery, change the double quotes to backticks'
  }
]

export function sqlCaveats(model: Model, dialect: SqlDialect): string[] {
  return caveatSentences(model, [
    ...(dialect === 'standard' ? standardCaveats : parsingCaveats),
    {
      appliesTo: hasFragileCodes,
      text: 'must hold text: stored as numbers, codes such as 007 become other levels'
    }
  ])
}
