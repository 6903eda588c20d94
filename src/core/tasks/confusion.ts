import type { TestedClasses } from './tested'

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

/** `[actual][predicted]`. */
export function confusionOf({ classes, actual, labels }: TestedClasses): number[][] {
  const confusion = classes.map(() => classes.map(() => 0))
  for (let at = 0; at < actual.length; at++) confusion[actual[at]][labels[at]]++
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

/** Matthews' correlation, in Gorodkin's form for any number of classes. 0 where either side is constant. */
export function matthews(counts: ClassCounts[]): number {
  const sum = (term: (entry: ClassCounts) => number): number =>
    counts.reduce((total, entry) => total + term(entry), 0)
  const all = sum(({ rows }) => rows)
  const covariance = all * sum(({ correct }) => correct) - sum(({ rows, predicted }) => rows * predicted)
  const spread = Math.sqrt(
    (all ** 2 - sum(({ rows }) => rows ** 2)) * (all ** 2 - sum(({ predicted }) => predicted ** 2))
  )
  return spread > 0 ? covariance / spread : 0
}
