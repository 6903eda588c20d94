// Free text as trees can use it: a column for each of the terms that say most about the target.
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
 * Returns a function that measures how much a set of rows differs from the others in the target, as the sum of squares between the two groups.
 * For classes it is summed over their indicators, each divided by its class's share, which is Pearson's χ².
 */
function associationWith({ classCount, values, weights }: Answers): (rows: Int32Array) => number {
  const totalWeight = sumOf(weights)
  const classShares = tabulate(classCount, (label) => {
    const indicators = values.map((value) => (value === label ? 1 : 0))
    return meanOf(indicators, weights)
  })
  const mean = meanOf(values, weights)

  function squaresForNumber(rows: Int32Array): number {
    let departure = 0
    for (const row of rows) departure += weights[row] * (values[row] - mean)
    return departure ** 2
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

/** `byTerm` is the transposed matrix, which has a row for each term and a column for each text. */
function rowsWith(byTerm: SparseColumns, term: number): Int32Array {
  return byTerm.indexes.subarray(byTerm.starts[term], byTerm.starts[term + 1])
}

/** Returns 1 for each text that has the term, and 0 for the others. */
function presenceOf(byTerm: SparseColumns, term: number): Uint8Array {
  const presence = new Uint8Array(byTerm.columns)
  for (const row of rowsWith(byTerm, term)) presence[row] = 1
  return presence
}

/** The terms are chosen on the training rows alone, among those that `leastRows` of them have and as many lack. */
export function binBestTerms(
  name: string,
  { table, terms, train, test, answers }: Examples,
  leastRows: number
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
    return Math.min(length, train.length - length) >= leastRows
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
