import type { ClassTestPredictions } from './test-predictions'

/** One class against the rest. A share with nothing to divide by is 0. */
export interface ClassCounts {
  /** Rows that are of the class. */
  rows: number
  /** Rows that were taken for it. */
  predicted: number
  correct: number
  precision: number
  recall: number
  f1: number
}

/** `[actual][predicted]`, by weight. */
export function confusionOf({ classes, actual, labels, weights }: ClassTestPredictions): number[][] {
  const confusion = classes.map(() => classes.map(() => 0))
  for (let at = 0; at < actual.length; at++) confusion[actual[at]][labels[at]] += weights?.[at] ?? 1
  return confusion
}

export function countsOf(confusion: number[][]): ClassCounts[] {
  return confusion.map((own, label) => {
    const rows = own.reduce((sum, count) => sum + count, 0)
    const predicted = confusion.reduce((sum, other) => sum + other[label], 0)
    const correct = own[label]
    return {
      rows,
      predicted,
      correct,
      precision: correct / (predicted || 1),
      recall: correct / (rows || 1),
      f1: (2 * correct) / (rows + predicted || 1)
    }
  })
}

/** Matthews' correlation, in Gorodkin's form for any number of classes, is `covariance` over the root of the variances' product. */
export function matthewsTerms(
  counts: ClassCounts[]
): Record<'all' | 'correct' | 'covariance' | 'actualVariance' | 'predictedVariance', number> {
  const sum = (term: (entry: ClassCounts) => number): number =>
    counts.reduce((total, entry) => total + term(entry), 0)
  const all = sum(({ rows }) => rows)
  const correct = sum(({ correct }) => correct)
  return {
    all,
    correct,
    covariance: all * correct - sum(({ rows, predicted }) => rows * predicted),
    actualVariance: all ** 2 - sum(({ rows }) => rows ** 2),
    predictedVariance: sum(({ predicted }) => predicted) ** 2 - sum(({ predicted }) => predicted ** 2)
  }
}
