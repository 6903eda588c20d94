// Converts free text to tree inputs: one indicator column for each of the terms (words, word pairs or runs of letters)
// that are most associated with the target.
import { encodeRows } from '../features/encode'
import { fitPreparation } from '../features/preparation'
import { tabulate } from '../numeric/arrays'
import { type SparseColumns, transposeSparse } from '../numeric/sparse'
import { meanOf, sumOf } from '../numeric/statistics'
import { allRows } from '../table/table'
import type { BinnedColumn } from './binned'
import type { Examples } from './learner'
import type { Answers } from './loss'

/** The trees get at most this many terms from each text feature. */
export const MAX_TREE_TERMS = 500

/**
 * Returns a function that measures how much the target differs between a set of rows and all other rows, as the
 * between-group sum of squares. For classes, the sums of squares of the class indicators are divided by the class
 * shares and added up, which gives Pearson's χ².
 */
function associationWith({ classCount, values, weights }: Answers): (rows: Int32Array) => number {
  const totalWeight = sumOf(weights)
  const classShares = tabulate(classCount, (label) => {
    const indicators = values.map((value) => (value === label ? 1 : 0))
    return meanOf(indicators, weights)
  })
  const mean = meanOf(values, weights)

  function squaresForNumber(rows: Int32Array): number {
    let deviationSum = 0
    for (const row of rows) deviationSum += weights[row] * (values[row] - mean)
    return deviationSum ** 2
  }

  function squaresForClasses(rows: Int32Array, weight: number): number {
    const classWeights = new Float64Array(classCount)
    for (const row of rows) classWeights[values[row]] += weights[row]
    let squares = 0
    for (const [label, share] of classShares.entries()) {
      if (share > 0) squares += (classWeights[label] - share * weight) ** 2 / share
    }
    return squares
  }

  return (rows) => {
    let weight = 0
    for (const row of rows) weight += weights[row]
    const squares = classCount > 0 ? squaresForClasses(rows, weight) : squaresForNumber(rows)
    const variance = weight * (1 - weight / totalWeight)
    return variance > 0 ? squares / variance : 0
  }
}

/**
 * Returns the rows whose text contains the term. `byTerm` is the transposed matrix, with a row for each term and a
 * column for each text.
 */
function rowsWith(byTerm: SparseColumns, term: number): Int32Array {
  return byTerm.indexes.subarray(byTerm.starts[term], byTerm.starts[term + 1])
}

/** Returns 1 for each text that has the term, and 0 for the others. */
function presenceOf(byTerm: SparseColumns, term: number): Uint8Array {
  const presence = new Uint8Array(byTerm.columns)
  for (const row of rowsWith(byTerm, term)) presence[row] = 1
  return presence
}

/**
 * Bins the most useful terms of one text column, chosen on the training rows only. A term must be present in at least
 * `minRows` training rows, and absent from at least `minRows`.
 */
export function binBestTerms(
  name: string,
  { table, terms, train, test, answers }: Examples,
  minRows: number
): BinnedColumn[] {
  const preparation = fitPreparation(table, train, { features: [name], transforms: terms, scale: 'none' })
  const trainTexts = encodeRows(preparation, table, train).sparse
  const testTexts = encodeRows(preparation, table, test).sparse
  if (!trainTexts || !testTexts) return []
  const trainByTerm = transposeSparse(trainTexts)
  const testByTerm = transposeSparse(testTexts)
  const associationOf = associationWith(answers)
  const eligibleTerms = allRows(trainTexts.columns).filter((term) => {
    const { length } = rowsWith(trainByTerm, term)
    return Math.min(length, train.length - length) >= minRows
  })
  return Array.from(eligibleTerms, (term) => ({
    term,
    association: associationOf(rowsWith(trainByTerm, term))
  }))
    .sort((a, b) => b.association - a.association)
    .slice(0, MAX_TREE_TERMS)
    .map(({ term }) => ({
      isOrdered: true,
      isTerm: true,
      binCount: 2,
      train: presenceOf(trainByTerm, term),
      test: presenceOf(testByTerm, term)
    }))
}
