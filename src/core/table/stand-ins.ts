// Cells of a number column that stand for something else: a code or a word for a missing value, a dash, or a limit.
import { DASH, type NumberCollector } from './collect'
import { meaningOfDash } from './dashes'
import type { FoundMarkers } from './marker-warnings'
import { type Counted, findMissingCodes, type MissingCodes } from './missing-codes'
import type { Occurrences } from './occurrences'
import { parseNumber } from './parse-number'
import type { DashMeaning } from './read-options'
import type { NumberColumn } from './table'

export interface StandIns {
  /** What the column keeps, so that a model reads new rows alike. */
  remembered: Pick<NumberColumn, 'gaps' | 'dash'>
  markers: FoundMarkers[]
}

/** Decides what they stand for, and changes the collector's values to match. Its decimal mark must be settled. */
export function settleStandIns(collector: NumberCollector): StandIns {
  const { name, gaps = [], notGaps = [] } = collector.choices
  const { certain, doubtful } = settleCodes(collector)
  const dash = settleDashes(collector)
  const codes = codeCells(certain)
  const doubts = codeCells(doubtful)
  const words = { cells: collector.missingWords, count: collector.unreadable.count }
  const dashes = firstCells(collector.dashes)
  const found: FoundMarkers[] = [
    { kind: 'code', ...codes, otherwise: { name, notGaps: [...notGaps, ...codes.cells] } },
    { kind: 'farOut', ...doubts, otherwise: { name, gaps: [...gaps, ...doubts.cells] } },
    { kind: 'word', ...words, otherwise: { name, type: 'category' } },
    { kind: 'limit', ...firstCells(collector.limits), otherwise: { name, type: 'category' } },
    { kind: 'notZero', ...nilWords(collector), otherwise: { name, type: 'category' } }
  ]
  if (dash === 'zero' && !collector.choices.dash)
    found.push({ kind: 'zeroDash', ...dashes, otherwise: { name, dash: 'missing' } })
  if (dash === 'missing' && !collector.choices.dash)
    found.push({ kind: 'missingDash', ...dashes, otherwise: { name, dash: 'zero' } })

  const remembered: StandIns['remembered'] = {}
  const missing = [...codes.cells, ...words.cells]
  if (missing.length > 0) remembered.gaps = missing
  if (dash) remembered.dash = dash
  return { remembered, markers: found.filter(({ cells }) => cells.length > 0) }
}

type Cells = Pick<FoundMarkers, 'cells' | 'count'>

function codeCells(codes: Counted[]): Cells {
  return {
    cells: codes.map(({ value }) => String(value)),
    count: codes.reduce((sum, { count }) => sum + count, 0)
  }
}

function firstCells({ first, count }: Occurrences): Cells {
  return { cells: [...new Set(first.map(({ text }) => text))], count }
}

function nilWords({ markers, choices: { gaps } }: NumberCollector): Cells {
  const cells = [...markers.keys()].filter(
    (text) => /^(?:[-–—]|none|nil)$/i.test(text) && !gaps?.includes(text)
  )
  return { cells, count: cells.reduce((sum, text) => sum + (markers.get(text) ?? 0), 0) }
}

function hasCurrency({ units }: NumberCollector): boolean {
  return [...units.keys()].some((unit) => unit !== '%' && unit !== '‰')
}

/** Whether a value may be true however far it lies from the others: $9,999, a price of 999, or an age of 99. */
function isCredible(value: number, collector: NumberCollector): boolean {
  const { name } = collector.choices
  if (value < 0) return false
  if (/price|preis|prix|precio/i.test(name) && value < 1000) return true
  if (/(?<![a-z])(?:age|alter|edad)(?![a-z])/i.test(name) && value < 100) return true
  return hasCurrency(collector)
}

function settleCodes(collector: NumberCollector): MissingCodes {
  const { values, choices, limitValues } = collector
  const kept = (choices.notGaps ?? []).map((text) => parseNumber(text))
  const known = new Set([...kept, ...limitValues.lower, ...limitValues.upper])
  const { certain, doubtful } = findMissingCodes(values, (value) => known.has(value))
  const isDecided = ({ value }: Counted): boolean => !isCredible(value, collector)
  const decided = certain.filter(isDecided)
  for (const code of decided)
    for (let row = 0; row < values.length; row++) if (values[row] === code.value) values[row] = NaN
  return { certain: decided, doubtful: [...certain.filter((code) => !isDecided(code)), ...doubtful] }
}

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
