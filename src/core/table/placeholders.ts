// Cells of a number column that stand for something else: a code or a word for a missing value, a dash, or a limit.
import { meaningOfDash } from './dashes'
import type { MarkerFinding } from './marker-warnings'
import { findMissingCodes, type MissingCodes, type ValueCount } from './missing-codes'
import { DASH, type NumberCollector } from './number-collector'
import type { Occurrences } from './occurrences'
import { parseNumber } from './parse-number'
import type { DashMeaning } from './read-options'
import type { NumberColumn } from './table'

interface Placeholders {
  /** What the column keeps, so that a model reads new rows alike. */
  remembered: Pick<NumberColumn, 'gaps' | 'dash'>
  markers: MarkerFinding[]
}

/** Decides what they stand for, and changes the collector's values to match. Its decimal mark must be settled. */
export function settlePlaceholders(collector: NumberCollector): Placeholders {
  const { name, gaps = [], notGaps = [] } = collector.choices
  const { certain, doubtful } = settleCodes(collector)
  const dash = settleDashes(collector)

  const codes = cellsOfCodes(certain)
  const possibleCodes = cellsOfCodes(doubtful)
  const words = { cells: collector.missingWords, count: collector.unreadable.count }
  const asCategory = { name, type: 'category' as const }
  const findings: MarkerFinding[] = [
    { kind: 'code', ...codes, alternative: { name, notGaps: [...notGaps, ...codes.cells] } },
    {
      kind: 'possibleCode',
      ...possibleCodes,
      alternative: { name, gaps: [...gaps, ...possibleCodes.cells] }
    },
    { kind: 'word', ...words, alternative: asCategory },
    { kind: 'limit', ...exampleCells(collector.limits), alternative: asCategory },
    { kind: 'notZero', ...markersThatCouldMeanZero(collector), alternative: asCategory }
  ]
  if (!collector.choices.dash) {
    const dashes = exampleCells(collector.dashes)
    if (dash === 'zero')
      findings.push({ kind: 'zeroDash', ...dashes, alternative: { name, dash: 'missing' } })
    if (dash === 'missing')
      findings.push({ kind: 'missingDash', ...dashes, alternative: { name, dash: 'zero' } })
  }

  const remembered: Placeholders['remembered'] = {}
  const missingMarkers = [...codes.cells, ...words.cells]
  if (missingMarkers.length > 0) remembered.gaps = missingMarkers
  if (dash) remembered.dash = dash
  return { remembered, markers: findings.filter(({ cells }) => cells.length > 0) }
}

type MarkerCells = Pick<MarkerFinding, 'cells' | 'count'>

function cellsOfCodes(codes: ValueCount[]): MarkerCells {
  return {
    cells: codes.map(({ value }) => String(value)),
    count: codes.reduce((sum, { count }) => sum + count, 0)
  }
}

function exampleCells({ examples, count }: Occurrences): MarkerCells {
  return { cells: [...new Set(examples.map(({ text }) => text))], count }
}

function markersThatCouldMeanZero({ markers, choices }: NumberCollector): MarkerCells {
  const cells = [...markers.keys()].filter(
    (text) => /^(?:[-–—]|none|nil)$/i.test(text) && !choices.gaps?.includes(text)
  )
  return { cells, count: cells.reduce((sum, text) => sum + (markers.get(text) ?? 0), 0) }
}

function hasCurrency({ units }: NumberCollector): boolean {
  return [...units.keys()].some((unit) => unit !== '%' && unit !== '‰')
}

const PRICE_NAME = /price|preis|prix|precio/i
const AGE_NAME = /(?<![a-z])(?:age|alter|edad)(?![a-z])/i

/** Whether a value may be true however far it lies from the others: $9,999, a price of 999, or an age of 99. */
function isCredible(value: number, collector: NumberCollector): boolean {
  const { name } = collector.choices
  if (value < 0) return false
  if (PRICE_NAME.test(name) && value < 1000) return true
  if (AGE_NAME.test(name) && value < 100) return true
  return hasCurrency(collector)
}

/** Makes the certain codes missing. A credible value is never certain. */
function settleCodes(collector: NumberCollector): MissingCodes {
  const { values, choices, limitValues } = collector
  const keptByUser = (choices.notGaps ?? []).map((text) => parseNumber(text))
  const knownValues = new Set([...keptByUser, ...limitValues.lower, ...limitValues.upper])
  const found = findMissingCodes(values, (value) => knownValues.has(value))
  const credible = found.certain.filter(({ value }) => isCredible(value, collector))
  const certain = found.certain.filter((code) => !credible.includes(code))
  for (const code of certain)
    for (let row = 0; row < values.length; row++) if (values[row] === code.value) values[row] = NaN
  return { certain, doubtful: [...credible, ...found.doubtful] }
}

/** The dashes are NaN so far. This makes them 0 if that is what they mean. */
function settleDashes(collector: NumberCollector): DashMeaning | undefined {
  const { values, marks, choices, currencyDashes } = collector
  if (collector.dashes.count === 0) return choices.dash
  const meaning =
    choices.dash ??
    meaningOfDash({
      name: choices.name,
      values,
      currencyDashes,
      writtenAsMoney: collector.hasMoneyFormat || hasCurrency(collector),
      writtenAsMeasurements: collector.units.size > 0 || collector.limits.count > 0
    })
  if (meaning === 'zero')
    for (let row = 0; row < values.length; row++) if (marks[row] === DASH) values[row] = 0
  return meaning
}
