// Encodes free text as sublinear TF-IDF (Salton and Buckley 1988). A term that occurs n times in a text has the weight
// (1 + ln n) × IDF, where IDF = 1 + ln((1 + training rows) / (1 + training rows that contain the term)). Each text's
// vector is then scaled to unit length. The transform “odds” first multiplies each IDF by `oddsFactor`.
import { MarginError } from '../errors'
import { concatenate } from '../numeric/arrays'
import { type SparseColumns, transposeSparse } from '../numeric/sparse'
import { meanOf, sumOf } from '../numeric/statistics'
import { counted, formatCount } from '../phrases'
import { type Column, MISSING, hasLevels, type LevelColumn } from '../table/table'
import type { FeatureChoices, FeatureKind } from './feature-kind'
import type { TextSource, Vocabulary } from './source-column'
import { type ColumnTerms, isTermKind, type TermKind, termsOf } from './terms'
import { isForText } from './transform'

/** A text feature has one sparse column for each term, after the sparse columns of any earlier text feature. */
export interface TextFeature extends TextSource {
  /** The feature's position among the dense columns, of which it uses none. */
  start: number
  transforms?: undefined
}

/** The maximum size of a vocabulary. The rarest terms are dropped to stay within it. */
const MAX_TERMS = 2 ** 18
/**
 * The limit on non-zero entries, each of which is one term in one row. An entry takes eight bytes, and a fit makes a
 * few copies.
 */
const MAX_ENTRIES = 50_000_000
/** The initial capacity of the entry arrays, per row. The arrays double when they are full. */
const INITIAL_ENTRIES_PER_ROW = 16
const NOT_IN_VOCABULARY = -1
/** A term's odds are estimated as if this many more rows had it, with the classes in their usual shares. */
const PRIOR_ROWS = 4

// A term has an id within its column, and an index within a vocabulary. For the column that the vocabulary was learnt
// from, an array maps ids to indexes. For any other column, each term is looked up by its text.
const indexesInTrainingColumn = new WeakMap<
  Vocabulary,
  { terms: WeakRef<ColumnTerms>; indexById: Int32Array }
>()
const indexesByTerm = new WeakMap<Vocabulary, Map<string, number>>()
const idfsBySource = new WeakMap<TextSource, Float64Array>()

/** `isPositive` is 1 or 0 for each of the rows, or null if the terms are not weighted by odds. */
function fitVocabulary(
  column: LevelColumn,
  rows: Int32Array,
  kind: TermKind,
  isPositive: Float64Array | null
): Vocabulary {
  const terms = termsOf(column, kind)
  // The terms are listed in order of first appearance in the training rows, so that other rows cannot affect the order.
  const seenIds: number[] = []
  const rowCounts: number[] = []
  const positiveCounts: number[] = []
  const lastPositions: number[] = []
  let position = 0
  const countTerm = (id: number): void => {
    while (rowCounts.length <= id) {
      rowCounts.push(0)
      positiveCounts.push(0)
      lastPositions.push(-1)
    }
    // A term counts once for each row, however often that row has it.
    if (lastPositions[id] === position) return
    lastPositions[id] = position
    if (rowCounts[id] === 0) seenIds.push(id)
    rowCounts[id]++
    if (isPositive?.[position]) positiveCounts[id]++
  }
  for (; position < rows.length; position++) {
    const code = column.codes[rows[position]]
    if (code !== MISSING) terms.read(code, countTerm)
  }

  let keptIds = seenIds
  for (let minRows = 2; keptIds.length > MAX_TERMS; minRows++)
    keptIds = keptIds.filter((id) => rowCounts[id] >= minRows)
  const vocabulary: Vocabulary = {
    kind,
    terms: keptIds.map(terms.termOf),
    rows: Int32Array.from(keptIds, (id) => rowCounts[id])
  }
  if (isPositive) vocabulary.positiveRows = Int32Array.from(keptIds, (id) => positiveCounts[id])
  const indexById = new Int32Array(rowCounts.length).fill(NOT_IN_VOCABULARY)
  for (let index = 0; index < keptIds.length; index++) indexById[keptIds[index]] = index
  indexesInTrainingColumn.set(vocabulary, { terms: new WeakRef(terms), indexById })
  return vocabulary
}

function fit(
  column: LevelColumn,
  rows: Int32Array,
  start: number,
  { transforms, responses }: FeatureChoices
): TextFeature {
  const kinds = transforms.map(({ kind }) => kind)
  const other = kinds.find((kind) => !isForText(kind))
  if (other)
    throw new MarginError(
      'bad-transform',
      `“${column.name}” is read as free text, so it cannot have the transform “${other}” too.`,
      { usage: true }
    )
  const isPositive = kinds.includes('odds') ? responses()[0].values : null
  const vocabularies = kinds.filter(isTermKind).map((kind) => fitVocabulary(column, rows, kind, isPositive))
  const entryCount = sumOf(vocabularies.map((vocabulary) => sumOf(vocabulary.rows)))
  if (entryCount > MAX_ENTRIES) throw tooMuchTextError(column.name, rows.length, entryCount)
  const { name, gaps } = column
  const feature: TextFeature = {
    name,
    type: 'text',
    start,
    ...(gaps && { gaps }),
    trainingRows: rows.length,
    vocabularies
  }
  if (isPositive) feature.positiveShare = meanOf(isPositive)
  return feature
}

function tooMuchTextError(name: string, rowCount: number, entryCount: number): MarginError {
  // The suggested sample aims at half the limit, so that it still fits after rounding to one digit.
  const sampleRows = Number(((rowCount * MAX_ENTRIES) / 2 / entryCount).toPrecision(1))
  return new MarginError(
    'too-large',
    `${counted(rowCount, 'row')} of “${name}” have more than the ${formatCount(MAX_ENTRIES)} term occurrences that one fit can hold. Fit on a sample, or use words alone.`,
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

/** Names each term, as in "card", "new card" or "…ard". A run of letters has dots where its word continues. */
export function termNames({ vocabularies }: TextSource): string[] {
  return vocabularies.flatMap(({ kind, terms }) =>
    kind === 'letters' ? terms.map((run) => `…${run}…`.replace(/^… | …$/g, '')) : terms
  )
}

/** Makes a function from the id of a column's term to its index in a vocabulary. */
function indexFinder(vocabulary: Vocabulary, terms: ColumnTerms): (id: number) => number {
  const training = indexesInTrainingColumn.get(vocabulary)
  if (training?.terms.deref() === terms) {
    const { indexById } = training
    return (id) => (id < indexById.length ? indexById[id] : NOT_IN_VOCABULARY)
  }
  const indexByTerm =
    indexesByTerm.get(vocabulary) ?? new Map(vocabulary.terms.map((term, index) => [term, index]))
  indexesByTerm.set(vocabulary, indexByTerm)
  const indexById: number[] = []
  return (id) => {
    while (indexById.length <= id) {
      const term = terms.termOf(indexById.length)
      indexById.push(indexByTerm.get(term) ?? NOT_IN_VOCABULARY)
    }
    return indexById[id]
  }
}

/**
 * Returns 1 plus the size of a term's log odds ratio for the positive class. A term that favours a class then needs a
 * smaller weight in θ, so the penalty on θ holds it back less (after Wang and Manning 2012).
 */
function oddsFactor(rowCount: number, positiveCount: number, positiveShare: number): number {
  const share = (positiveCount + PRIOR_ROWS * positiveShare) / (rowCount + PRIOR_ROWS)
  const logOdds = (probability: number): number => Math.log(probability / (1 - probability))
  return 1 + (Math.abs(logOdds(share) - logOdds(positiveShare)) || 0)
}

/**
 * Returns each term's inverse document frequency times any odds factor, with the feature's vocabularies concatenated.
 */
function idfsOf(source: TextSource): Float64Array {
  let idfs = idfsBySource.get(source)
  if (!idfs) {
    const idf = (rowCount: number): number => 1 + Math.log((1 + source.trainingRows) / (1 + rowCount))
    const { positiveShare = 0 } = source
    const byVocabulary = source.vocabularies.map(({ rows, positiveRows }) =>
      new Float64Array(rows).map(
        (rowCount, term) =>
          idf(rowCount) * (positiveRows ? oddsFactor(rowCount, positiveRows[term], positiveShare) : 1)
      )
    )
    idfs = concatenate(byVocabulary, Float64Array)
    idfsBySource.set(source, idfs)
  }
  return idfs
}

/**
 * Makes a function that calls `take` once for each distinct known term in a row's text. It passes the term's index
 * across all the feature's vocabularies, and its normalised TF-IDF weight.
 */
export function termReader(
  source: TextSource,
  column: Column
): (row: number, take: (index: number, weight: number) => void) => void {
  if (!hasLevels(column))
    throw new MarginError(
      'wrong-type',
      `The model reads “${source.name}” as text, but here it is a ${column.type} column.`
    )
  const idfs = idfsOf(source)
  // Scratch arrays for the current row.
  const counts = new Int32Array(idfs.length)
  const foundIndexes: number[] = []
  const weights: number[] = []
  const counters = source.vocabularies.map((vocabulary, at) => {
    const terms = termsOf(column, vocabulary.kind, source.splitsVowels)
    const findIndex = indexFinder(vocabulary, terms)
    const firstIndex = termCount({ vocabularies: source.vocabularies.slice(0, at) })
    const countTerm = (id: number): void => {
      const indexInVocabulary = findIndex(id)
      if (indexInVocabulary === NOT_IN_VOCABULARY) return
      const index = firstIndex + indexInVocabulary
      if (counts[index] === 0) foundIndexes.push(index)
      counts[index]++
    }
    return (code: number): void => terms.read(code, countTerm)
  })
  return (row, take) => {
    if (column.codes[row] === MISSING) return
    for (const countTerms of counters) countTerms(column.codes[row])
    let squares = 0
    for (let at = 0; at < foundIndexes.length; at++) {
      const index = foundIndexes[at]
      const termFrequency = counts[index] > 1 ? 1 + Math.log(counts[index]) : 1
      weights[at] = termFrequency * idfs[index]
      squares += weights[at] ** 2
      counts[index] = 0
    }
    const norm = Math.sqrt(squares)
    for (let at = 0; at < foundIndexes.length; at++) take(foundIndexes[at], weights[at] / norm)
    foundIndexes.length = 0
  }
}

/** Lists the text features. `first` is a feature's first sparse column, whereas `start` counts dense columns. */
export function textsAmong(features: { type: string }[]): { feature: TextFeature; first: number }[] {
  const texts: { feature: TextFeature; first: number }[] = []
  let first = 0
  for (const feature of features.filter((candidate): candidate is TextFeature => candidate.type === 'text')) {
    texts.push({ feature, first })
    first += termCount(feature)
  }
  return texts
}

/** Makes a function that prepares the sparse columns of rows. Returns null if no feature is text. */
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
    const capacity = INITIAL_ENTRIES_PER_ROW * (rows.length + 1)
    let indexes = new Int32Array(capacity)
    let values = new Float32Array(capacity)
    let count = 0
    let firstColumn = 0
    const take = (index: number, weight: number): void => {
      if (count === indexes.length) {
        // Doubles the capacity. New entries overwrite the second copy.
        indexes = concatenate([indexes, indexes], Int32Array)
        values = concatenate([values, values], Float32Array)
      }
      indexes[count] = firstColumn + index
      values[count++] = weight
    }
    rows.forEach((row, at) => {
      for (const { first, read } of texts) {
        firstColumn = first
        read(row, take)
      }
      starts[at + 1] = count
    })
    // Transposing twice sorts each row's entries by column, in linear time.
    return transposeSparse(transposeSparse({ columns: texts[texts.length - 1].end, starts, indexes, values }))
  }
}
