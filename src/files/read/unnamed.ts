import { counted, quoted, quotedList } from '#core/phrases'
import type { ReadOptions, ReadWarning } from '#core/table/read-options'
import { type Column, MISSING, hasLevels } from '#core/table/table'

/** What the index column is called once a file has been through pandas or R a second time. */
const INDEX_NAMES = /^(?:Unnamed: 0(?:\.\d+)?|\.\.\.1)$/

/** What pandas calls its index in a Parquet file. */
const STORED_INDEX = /^__index_level_\d+__$/

/** Drops the columns that have neither name nor values, and marks an unnamed index as an identifier. */
export function settleUnnamed(
  all: Column[],
  header: string[] | null,
  options: ReadOptions
): { columns: Column[]; warnings: ReadWarning[] } {
  const isUnnamed = (place: number): boolean => (header?.[place].trim() ?? '') === ''
  const places = all.map((_, place) => place)
  const filled = places.filter((place) => !isUnnamed(place) || !isEmpty(all[place]))
  const kept = options.keepEmptyColumns || filled.length === 0 ? places : filled
  const [first] = kept
  const isIndex =
    header !== null && (INDEX_NAMES.test(all[first].name) || (isUnnamed(first) && canIndex(all[first])))
  const warnings: ReadWarning[] = []
  const dropped = all.length - kept.length
  if (dropped > 0)
    warnings.push({
      code: 'empty-columns',
      message: `${counted(dropped, 'column')} with no name and no values ${dropped === 1 ? 'was' : 'were'} skipped.`,
      remedies: [{ label: dropped === 1 ? 'Keep it' : 'Keep them', change: { keepEmptyColumns: true } }]
    })
  if (isIndex)
    warnings.push({
      code: 'index-column',
      message: `The first column has no name of its own, like the index that pandas and R write. It was kept as ${quoted(all[first].name)}, an identifier.`
    })
  const numbered = header ? filled.filter((place) => isUnnamed(place) && !(isIndex && place === first)) : []
  const names = numbered.map((place) => all[place].name)
  if (numbered.length > 0)
    warnings.push({
      code: 'unnamed-columns',
      message: `The header leaves ${counted(numbered.length, 'column')} unnamed, now called ${quotedList(names)}.`
    })
  const columns = kept.map((place) =>
    (isIndex && place === first) || STORED_INDEX.test(all[place].name)
      ? { ...all[place], identifier: true }
      : all[place]
  )
  return { columns, warnings }
}

function isEmpty(column: Column): boolean {
  return hasLevels(column) ? column.levels.length === 0 : column.values.every(Number.isNaN)
}

/** Whole numbers (which repeat where frames were joined), or labels that are all different. */
function canIndex(column: Column): boolean {
  if (hasLevels(column))
    return column.levels.length === column.codes.length && !column.codes.includes(MISSING)
  return column.values.every(Number.isInteger)
}
