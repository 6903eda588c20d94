// Interprets the placeholders in a number column: sentinels such as −999, words for missing values, dashes and limits.
import { meaningOfDash } from './dashes'
import type { MarkerFinding } from './marker-warnings'
import { findMissingCodes, type MissingCodes, type ValueCount } from './missing-codes'
import { DASH, type NumberCollector } from './number-collector'
import type { Occurrences } from './occurrences'
import { parseNumber } from './parse-number'
import type { DashMeaning } from './read-options'
import type { NumberColumn } from './table'

interface Placeholders {
  /** Stored on the column, so that a model reads new rows in the same way. */
  remembered: Pick<NumberColumn, 'gaps' | 'dash'>
  markers: MarkerFinding[]
}

/** Decides what the placeholders mean, and updates `collector.values`. The decimal mark must already be applied. */
export function settlePlaceholders(collector: NumberCollector): Placeholders {
  const { name, gaps = [], notGaps = [] } = collector.choices
  const { certain, doubtful } = settleSentinels(collector)
  const dash = settleDashes(collector)

  const sentinels = cellsOfSentinels(certain)
  const possibleSentinels = cellsOfSentinels(doubtful)
  const words = { cells: collector.missingWords, count: collector.unreadable.count }
  const asCategory = { name, type: 'category' as const }
  const findings: MarkerFinding[] = [
    { kind: 'code', ...sentinels, alternative: { name, notGaps: [...notGaps, ...sentinels.cells] } },
    {
      kind: 'possibleCode',
      ...possibleSentinels,
      alternative: { name, gaps: [...gaps, ...possibleSentinels.cells] }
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
  const missingMarkers = [...sentinels.cells, ...words.cells]
  if (missingMarkers.length > 0) remembered.gaps = missingMarkers
  if (dash) remembered.dash = dash
  return { remembered, markers: findings.filter(({ cells }) => cells.length > 0) }
}

type MarkerCells = Pick<MarkerFinding, 'cells' | 'count'>

function cellsOfSentinels(sentinels: ValueCount[]): MarkerCells {
  return {
    cells: sentinels.map(({ value }) => String(value)),
    count: sentinels.reduce((sum, { count }) => sum + count, 0)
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

/** Whether a value may be real even if it is far from the others: $9,999, a price of 999, or an age of 99. */
function isCredible(value: number, collector: NumberCollector): boolean {
  const { name } = collector.choices
  if (value < 0) return false
  if (PRICE_NAME.test(name) && value < 1000) return true
  if (AGE_NAME.test(name) && value < 100) return true
  return hasCurrency(collector)
}

/** Replaces the certain sentinels with NaN. A sentinel that passes `isCredible` is treated as doubtful. */
function settleSentinels(collector: NumberCollector): MissingCodes {
  const { values, choices, limitValues } = collector
  const keptByUser = (choices.notGaps ?? []).map((text) => parseNumber(text))
  const knownValues = new Set([...keptByUser, ...limitValues.lower, ...limitValues.upper])
  if (choices.isSparse) knownValues.add(0)
  const found = findMissingCodes(values, (value) => knownValues.has(value))
  const credible = found.certain.filter(({ value }) => isCredible(value, collector))
  const certain = found.certain.filter((sentinel) => !credible.includes(sentinel))
  for (const sentinel of certain)
    for (let row = 0; row < values.length; row++) if (values[row] === sentinel.value) values[row] = NaN
  return { certain, doubtful: [...credible, ...found.doubtful] }
}

/** Decides what the dashes mean. They were collected as NaN, and are set to 0 if they mean zero. */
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
