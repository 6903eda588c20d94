// Free text, as sublinear TF-IDF (Salton and Buckley 1988): a term that a text has n times counts 1 + ln n, times
// 1 + ln((1 + rows) / (1 + the training rows that have it)). Each text is then scaled to unit length.
import { MarginError } from '../errors'
import { joined } from '../numeric/arrays'
import { type SparseColumns, transposed } from '../numeric/sparse'
import { counted, formatCount } from '../phrases'
import { type Column, MISSING, hasLevels, type LevelColumn } from '../table/table'
import type { FeatureChoices, FeatureKind } from './feature-kind'
import type { TextSource, Vocabulary } from './source-column'
import { type ColumnTerms, isTermKind, type TermKind, termsOf } from './terms'

/** It has no dense column. Its terms are sparse ones, after those of any text before it. */
export interface TextFeature extends TextSource {
  start: number
  transforms?: undefined
}

/** Of each kind. Past this, the rarest are dropped. */
const MOST_TERMS = 2 ** 18
/** Each takes eight bytes, in a few copies. */
const MOST_ENTRIES = 50_000_000

/** For the column that a vocabulary was learnt from, its terms' places are known without their being spelt out. */
const placesById = new WeakMap<Vocabulary, { own: WeakRef<ColumnTerms>; places: Int32Array }>()
const placesByTerm = new WeakMap<Vocabulary, Map<string, number>>()
const raritiesBySource = new WeakMap<TextSource, Float64Array>()

function vocabularyOf(column: LevelColumn, rows: Int32Array, kind: TermKind): Vocabulary {
  const own = termsOf(column, kind)
  // In the order in which the training rows have them, so that no other row has a say.
  const [met, counts, lastRows]: number[][] = [[], [], []]
  let current = 0
  const take = (id: number): void => {
    while (counts.length <= id) lastRows[counts.push(0) - 1] = -1
    if (lastRows[id] !== current && counts[id]++ === 0) met.push(id)
    lastRows[id] = current
  }
  for (; current < rows.length; current++) {
    const code = column.codes[rows[current]]
    if (code !== MISSING) own.read(code, take)
  }
  let kept = met
  for (let least = 2; kept.length > MOST_TERMS; least++) kept = kept.filter((id) => counts[id] >= least)
  const vocabulary = { kind, terms: kept.map(own.termOf), rows: Int32Array.from(kept, (id) => counts[id]) }
  const places = new Int32Array(counts.length).fill(-1)
  kept.forEach((id, place) => (places[id] = place))
  placesById.set(vocabulary, { own: new WeakRef(own), places })
  return vocabulary
}

function fit(
  column: LevelColumn,
  rows: Int32Array,
  start: number,
  { transforms }: FeatureChoices
): TextFeature {
  const kinds = transforms.map(({ kind }) => kind)
  const other = kinds.find((kind) => !isTermKind(kind))
  if (other)
    throw new MarginError(
      'bad-transform',
      `“${column.name}” is read as free text, so it cannot have the transform “${other}” too.`,
      { usage: true }
    )
  const vocabularies = kinds.filter(isTermKind).map((kind) => vocabularyOf(column, rows, kind))
  const entries = vocabularies.reduce((sum, own) => own.rows.reduce((total, count) => total + count, sum), 0)
  if (entries > MOST_ENTRIES) throw tooMuchText(column.name, rows.length, entries)
  const { name, gaps } = column
  return { name, type: 'text', start, ...(gaps && { gaps }), trainingRows: rows.length, vocabularies }
}

function tooMuchText(name: string, rows: number, entries: number): MarginError {
  const sampleRows = Number(((rows * MOST_ENTRIES) / 2 / entries).toPrecision(1))
  return new MarginError(
    'too-large',
    `${counted(rows, 'row')} of “${name}” hold more than the ${formatCount(MOST_ENTRIES)} terms that one fit can. Fit on a sample, or use words alone.`,
    { remedies: [{ label: `Fit on ${formatCount(sampleRows)} rows`, change: { sampleRows } }] }
  )
}

export const textKind: FeatureKind<TextFeature> = {
  fit,
  sources: (feature) => [feature],
  encodings: () => [],
  decode: () => null
}

export const termCount = ({ vocabularies }: Pick<TextSource, 'vocabularies'>): number =>
  vocabularies.reduce((sum, { terms }) => sum + terms.length, 0)

/** "card", "new card", "…ard": a run of letters has dots where its word goes on. */
export function termNames({ vocabularies }: TextSource): string[] {
  return vocabularies.flatMap(({ kind, terms }) =>
    kind === 'letters' ? terms.map((run) => `…${run}…`.replace(/^… | …$/g, '')) : terms
  )
}

/** Gives the place in a vocabulary of a column's term, or −1. */
function placeFinder(vocabulary: Vocabulary, own: ColumnTerms): (id: number) => number {
  const learnt = placesById.get(vocabulary)
  if (learnt?.own.deref() === own) return (id) => (id < learnt.places.length ? learnt.places[id] : -1)
  const byTerm = placesByTerm.get(vocabulary) ?? new Map(vocabulary.terms.map((term, place) => [term, place]))
  placesByTerm.set(vocabulary, byTerm)
  const found: number[] = []
  return (id) => {
    while (found.length <= id) found.push(byTerm.get(own.termOf(found.length)) ?? -1)
    return found[id]
  }
}

function raritiesOf(source: TextSource): Float64Array {
  const rarity = (rows: number): number => 1 + Math.log((1 + source.trainingRows) / (1 + rows))
  const rarities =
    raritiesBySource.get(source) ??
    joined(
      source.vocabularies.map(({ rows }) => new Float64Array(rows).map(rarity)),
      Float64Array
    )
  raritiesBySource.set(source, rarities)
  return rarities
}

/** Gives `take` the place and the weight of each known term of a row's text. */
export function termReader(
  source: TextSource,
  column: Column
): (row: number, take: (place: number, weight: number) => void) => void {
  if (!hasLevels(column))
    throw new MarginError(
      'wrong-type',
      `The model reads “${source.name}” as text, but here it is a ${column.type} column.`
    )
  const rarities = raritiesOf(source)
  const counts = new Int32Array(rarities.length)
  const found = [] as number[]
  const weights = [] as number[]
  const readers = source.vocabularies.map((vocabulary, at) => {
    const own = termsOf(column, vocabulary.kind)
    const placeOf = placeFinder(vocabulary, own)
    const first = termCount({ vocabularies: source.vocabularies.slice(0, at) })
    const count = (id: number): void => {
      const place = placeOf(id)
      if (place >= 0 && counts[first + place]++ === 0) found.push(first + place)
    }
    return (code: number): void => own.read(code, count)
  })
  return (row, take) => {
    if (column.codes[row] === MISSING) return
    for (const read of readers) read(column.codes[row])
    let squares = 0
    for (let at = 0; at < found.length; at++) {
      const count = counts[found[at]]
      weights[at] = (count > 1 ? 1 + Math.log(count) : 1) * rarities[found[at]]
      squares += weights[at] ** 2
      counts[found[at]] = 0
    }
    const length = Math.sqrt(squares)
    for (let at = 0; at < found.length; at++) take(found[at], weights[at] / length)
    found.length = 0
  }
}

/** Each text feature, with its first sparse column. */
export function textsAmong(features: { type: string }[]): { feature: TextFeature; first: number }[] {
  const texts = features.filter((feature): feature is TextFeature => feature.type === 'text')
  let end = 0
  return texts.map((feature) => ({ feature, first: (end += termCount(feature)) - termCount(feature) }))
}

/** Prepares the sparse columns of rows. Null where no feature is text. */
export function sparseEncoder(
  features: { type: string }[],
  columnOf: (name: string) => Column
): ((rows: Int32Array) => SparseColumns) | null {
  const texts = textsAmong(features).map(({ feature, first }) => ({
    first,
    end: first + termCount(feature),
    read: termReader(feature, columnOf(feature.name))
  }))
  if (texts.length === 0) return null
  return (rows) => {
    const starts = new Int32Array(rows.length + 1)
    let indexes = new Int32Array(16 * rows.length + 16)
    let values = new Float32Array(16 * rows.length + 16)
    let count = 0
    let offset = 0
    const take = (place: number, weight: number): void => {
      if (count === indexes.length) {
        indexes = joined([indexes, indexes], Int32Array)
        values = joined([values, values], Float32Array)
      }
      indexes[count] = offset + place
      values[count++] = weight
    }
    rows.forEach((row, at) => {
      for (const { first, read } of texts) {
        offset = first
        read(row, take)
      }
      starts[at + 1] = count
    })
    // Transposing twice sorts every row's entries in one pass.
    return transposed(transposed({ columns: texts[texts.length - 1].end, starts, indexes, values }))
  }
}
