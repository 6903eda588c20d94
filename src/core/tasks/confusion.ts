// The confusion matrix, and the counts for each class that follow from it.
import { sumOf } from '../numeric/statistics'
import type { ClassTestPredictions } from './test-predictions'

/** The counts for one class against the rest. A ratio whose denominator is 0 is reported as 0. */
export interface ClassCounts {
  /** The number of rows that truly have the class. */
  rows: number
  /** The number of rows that were predicted to have the class. */
  predicted: number
  correct: number
  precision: number
  recall: number
  f1: number
}

/** Sums the rows' weights by `[actual][predicted]` class. */
export function confusionOf({ classes, actual, labels, weights }: ClassTestPredictions): number[][] {
  const confusion = classes.map(() => classes.map(() => 0))
  for (let at = 0; at < actual.length; at++) confusion[actual[at]][labels[at]] += weights?.[at] ?? 1
  return confusion
}

export function countsOf(confusion: number[][]): ClassCounts[] {
  return confusion.map((byPrediction, label) => {
    const rows = sumOf(byPrediction)
    const predicted = sumOf(confusion.map((confusionRow) => confusionRow[label]))
    const correct = byPrediction[label]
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

/**
 * Matthews' correlation is covariance / √(actualVariance × predictedVariance). All three are multiplied by `total`².
 */
interface MatthewsTerms {
  total: number
  correct: number
  covariance: number
  actualVariance: number
  predictedVariance: number
}

/** Uses Gorodkin's formula, which works for any number of classes. */
export function matthewsTerms(counts: ClassCounts[]): MatthewsTerms {
  const sum = (term: (entry: ClassCounts) => number): number => sumOf(counts.map(term))
  const total = sum(({ rows }) => rows)
  const correct = sum(({ correct }) => correct)
  return {
    total,
    correct,
    covariance: total * correct - sum(({ rows, predicted }) => rows * predicted),
    actualVariance: total ** 2 - sum(({ rows }) => rows ** 2),
    predictedVariance: sum(({ predicted }) => predicted) ** 2 - sum(({ predicted }) => predicted ** 2)
  }
}
