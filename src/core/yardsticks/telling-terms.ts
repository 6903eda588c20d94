// Free text as trees can use it: a column for each of the terms that say most about the target.
import { encodeRows } from '../features/encode'
import { fitPreparation } from '../features/preparation'
import { tabulate } from '../numeric/arrays'
import { type SparseColumns, transposed } from '../numeric/sparse'
import { meanOf, sumOf } from '../numeric/statistics'
import { allRows } from '../table/table'
import type { Binned } from './binned'
import type { Examples } from './learner'
import type { Answers } from './loss'

/** Of each text feature. */
export const MOST_TREE_TERMS = 500

/**
 * Gives how much a set of rows differs from the others in the target, as the sum of squares between the two groups.
 * For classes it is summed over their indicators, each divided by its class's share, which is Pearson's χ².
 */
function associationWith({ classCount, values, weights }: Answers): (rows: Int32Array) => number {
  const total = sumOf(weights)
  const shares = tabulate(classCount, (label) =>
    meanOf(
      values.map((value) => (value === label ? 1 : 0)),
      weights
    )
  )
  const mean = meanOf(values, weights)
  return (rows) => {
    const classWeights = new Float64Array(classCount)
    let weight = 0
    let departure = 0
    for (const row of rows) {
      weight += weights[row]
      if (classCount > 0) classWeights[values[row]] += weights[row]
      else departure += weights[row] * (values[row] - mean)
    }
    const squares = shares.reduce(
      (sum, share, label) => (share > 0 ? sum + (classWeights[label] - share * weight) ** 2 / share : sum),
      departure ** 2
    )
    const variance = weight * (1 - weight / total)
    return variance > 0 ? squares / variance : 0
  }
}

const rowsWith = ({ starts, indexes }: SparseColumns, term: number): Int32Array =>
  indexes.subarray(starts[term], starts[term + 1])

function presenceOf(byTerm: SparseColumns, term: number): Uint8Array {
  const presence = new Uint8Array(byTerm.columns)
  for (const row of rowsWith(byTerm, term)) presence[row] = 1
  return presence
}

/** The terms are chosen on the training rows alone, among those that `leastRows` of them have and as many lack. */
export function binTellingTerms(
  name: string,
  { table, terms, train, test, answers }: Examples,
  leastRows: number
): Binned[] {
  const preparation = fitPreparation(table, train, { features: [name], transforms: terms, scale: 'none' })
  const trainTexts = encodeRows(preparation, table, train).sparse
  const testTexts = encodeRows(preparation, table, test).sparse
  if (!trainTexts || !testTexts) return []
  const trainByTerm = transposed(trainTexts)
  const testByTerm = transposed(testTexts)
  const associationOf = associationWith(answers)
  const candidates = allRows(trainTexts.columns).filter((term) => {
    const { length } = rowsWith(trainByTerm, term)
    return Math.min(length, train.length - length) >= leastRows
  })
  return Array.from(candidates, (term) => ({ term, association: associationOf(rowsWith(trainByTerm, term)) }))
    .sort((a, b) => b.association - a.association)
    .slice(0, MOST_TREE_TERMS)
    .map(({ term }) => ({
      ordered: true,
      isTerm: true,
      count: 2,
      train: presenceOf(trainByTerm, term),
      test: presenceOf(testByTerm, term)
    }))
}
